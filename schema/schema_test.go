package schema_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/schema"
)

func migrations(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(schema.Files, "*.sql")
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestReleasedMigrationsAreFrozen(t *testing.T) {
	t.Parallel()
	for _, release := range []struct {
		name   string
		files  int
		digest string // at its commit: cat schema/*.sql | sha256sum
	}{
		{"0.1.0", 26, "3499dddf96af052e75998c03903c1e72165f14b73f395c0313db993235b493d7"},
	} {
		digest := sha256.New()
		for _, name := range migrations(t)[:release.files] {
			content, err := fs.ReadFile(schema.Files, name)
			if err != nil {
				t.Fatal(err)
			}
			digest.Write(content)
		}
		if fmt.Sprintf("%x", digest.Sum(nil)) != release.digest {
			t.Errorf("one of the %d migrations of release %s has changed: put it back, and add a new one", release.files, release.name)
		}
	}
}

// The latest version is known by counting the files.
func TestMigrationsAreNumberedWithoutAGap(t *testing.T) {
	t.Parallel()
	for i, name := range migrations(t) {
		if want := fmt.Sprintf("%03d_", i+1); !strings.HasPrefix(name, want) {
			t.Errorf("%s should start with %s", name, want)
		}
	}
}
