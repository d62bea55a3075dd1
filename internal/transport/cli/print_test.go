package cli_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/transport/cli"
)

// onTerminal runs a tool against a server that gives this answer, and returns what a person sees.
func onTerminal(t *testing.T, tool string, status int, answer string) string {
	t.Helper()
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close() //nolint:errcheck // it was only read
	url, _ := serve(t, status, answer)
	root := &cobra.Command{Use: "facteur"}
	root.AddGroup(cli.Groups()...)
	root.AddCommand(cli.ToolCommands()...)
	root.SetOut(terminal)
	root.SetErr(terminal)
	go func() {
		cli.Run(t.Context(), root, words(tool, url))
		_ = terminal.Close() // which ends the reading
	}()
	shown, _ := io.ReadAll(screen) // a terminal that closes gives an error
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestATerminalGetsASentenceAndAPipeOnlyJSON(t *testing.T) {
	const result, indented = `{"verified":true}`, "{\n  \"verified\": true\n}\n"
	for locale, sentence := range map[string]string{
		"fr_FR.UTF-8": "L’espace est vérifié et peut envoyer.", "C": "The space is verified and can send.", "de_DE": "The space is verified and can send.",
	} {
		t.Setenv("LC_ALL", locale)
		if got := onTerminal(t, "verify", http.StatusOK, result); got != sentence+"\n\n"+indented {
			t.Errorf("%s: got %q", locale, got)
		}
	}
	if got := onTerminal(t, "send_email", http.StatusOK, result); got != indented {
		t.Errorf("a result that cannot be worded: got %q", got)
	}
	url, _ := serve(t, http.StatusOK, result)
	if got := facteur(t, "", words("verify", url)...); got.stdout != indented {
		t.Errorf("a pipe: got %+v", got)
	}
}

func TestAResultCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	const escaped = `\u001b[2J\u009b2J`
	if got := onTerminal(t, "remove_suppression", http.StatusOK, `{"removed":"\u001b[2J`+"\u009b"+`2J"}`); strings.Count(got, escaped) != 2 {
		t.Errorf("got %q, want %s in the sentence and in the JSON", got, escaped)
	}
}

func TestATerminalGetsARefusalInWords(t *testing.T) {
	t.Parallel()
	got := onTerminal(t, "verify", http.StatusForbidden, `{"error":{"code":"forbidden","message":"No\u001b.","hint":"Ask."}}`)
	if want := "facteur: No\\u001b. (code forbidden)\nAsk.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
