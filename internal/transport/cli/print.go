package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// printResult gives a program JSON alone, and a person at a terminal a sentence before it.
func printResult(out io.Writer, tool *tools.Tool, result []byte) error {
	if isTerminal(out) {
		// A server of another release may lack a field that the sentence needs; the JSON then stands alone.
		if sentence, err := text.Result(spoken(), tool.Name, string(result)); err == nil {
			fmt.Fprintf(out, "%s\n\n", escapeControls(sentence))
		}
	}
	return printJSON(out, result)
}

// printRefusal gives a program JSON, and a person at a terminal the refusal's own words.
func printRefusal(out io.Writer, refused *refusedError) {
	if isTerminal(out) {
		fmt.Fprintln(out, "facteur:", escapeControls(refused.Error()))
		return
	}
	_ = printJSON(out, refused.document) // nowhere is left to say so
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

func spoken() text.Language { return text.Negotiate(AcceptLanguage(), text.English) }

func say(key string, facts ...any) string { return text.Say(spoken(), key, facts...) }

// htmlEscapes undoes what Go's encoder does to < > &. Its first pair steps over an escaped backslash.
var htmlEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// printJSON indents a document without decoding it, which keeps its order and its numbers.
func printJSON(out io.Writer, document []byte) error {
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(document), "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, escapeControls(htmlEscapes.Replace(indented.String())))
	return err
}

var controls = regexp.MustCompile(`[^\P{Cc}\n]`)

// escapeControls keeps a stranger's mail from driving the terminal: JSON lets the controls above U+007E through.
func escapeControls(s string) string {
	return controls.ReplaceAllStringFunc(s, func(control string) string { return fmt.Sprintf(`\u%04x`, []rune(control)[0]) })
}
