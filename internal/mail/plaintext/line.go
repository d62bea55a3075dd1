package plaintext

import (
	"strings"
	"unicode"
)

// OneLine makes a stranger's text fit to store, log and print: valid UTF-8, with a space for each run of control characters.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), unicode.IsControl), " ")
}
