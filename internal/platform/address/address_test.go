package address_test

import (
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/platform/address"
)

func TestAnAddressIsReadAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"bob@example.net":              "bob@example.net",
		" Bob@Example.NET\n":           "bob@example.net",
		"Bob Martin <bob@example.net>": "bob@example.net",
		"mailto:bob@example.net":       "bob@example.net",
		"o'brien+news@example.net":     "o'brien+news@example.net",
		"bob@société.example":          "bob@xn--socit-esab.example",
	} {
		if got, err := address.Parse(typed); got != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestWhatIsNotOneAddressIsRefused(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"", "bob", "bob@", "@example.net", "bob@localhost", "bob@127.0.0.1", "bob@[127.0.0.1]", "bob@exa mple.net",
		"a@example.net, b@example.net", "bob@example.net\r\nBcc: eve@example.net", `"a b"@example.net`,
		strings.Repeat("a", 243) + "@example.net",
	} {
		if got, err := address.Parse(typed); err == nil {
			t.Errorf("Parse(%q) = %q, want an error", typed, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Bob <bob+x@société.example>")
	f.Fuzz(func(t *testing.T, typed string) {
		addr, err := address.Parse(typed)
		if err != nil {
			return
		}
		if again, err := address.Parse(addr); again != addr || strings.ContainsAny(addr, " <>,\r\n") {
			t.Fatalf("Parse(%q) = %q, which reads back as %q, %v", typed, addr, again, err)
		}
	})
}
