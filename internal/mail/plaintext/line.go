package plaintext

import (
	"strings"
	"unicode"
)

// OneLine makes a stranger's text fit to store, log and print: valid UTF-8, with a space for each run of white
// space and control characters, and none at its ends.
func OneLine(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), isGap), " ")
}
