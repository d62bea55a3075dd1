package public

import (
	"strings"
	"testing"
)

func TestAToolsPageHasTablesAndLinksOnlyToServedPages(t *testing.T) {
	t.Parallel()
	page := markdownToHTML([]byte("| A | B |\n| - | - |\n| The one \\| to burn. | [`a.go`](../../a.go) |\n\n[All](README.md) [Codes](refusals.md)"))
	for _, want := range []string{"<td>The one | to burn.</td>", "<td><code>a.go</code></td>", `<a href="./">`, `<a href="refusals">`} {
		if !strings.Contains(page, want) {
			t.Errorf("%s lacks %q", page, want)
		}
	}
}
