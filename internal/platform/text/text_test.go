package text

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryEntryParses(t *testing.T) {
	t.Parallel()
	for language, entries := range catalogues() {
		for key, entry := range entries {
			if tmpl, err := entry.parse(); err != nil || tmpl.Root.String() == "<nil>" {
				t.Errorf("%s, %s: empty or broken (%v)", language, key, err)
			}
		}
	}
}

func TestTheBestLanguageThatWeSpeakIsChosen(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]Language{
		"fr": French, "FR-ca": French, "en-GB,fr;q=0.9": English, "en;q=0.2, fr;q=0.8": French, "de, fr;q=0.1": French, "en;q=0, fr": French,
		"": "fallback", "de": "fallback", "*": "fallback", "und": "fallback", ";;;": "fallback", strings.Repeat("fr,", 100): "fallback",
	} {
		if got := Negotiate(header, "fallback"); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestZeroIsSingularOnlyInFrench(t *testing.T) {
	t.Parallel()
	got := []string{counter(English)(0, "day", "days"), counter(English)(1, "day", "days"), counter(French)(0, "jour", "jours"), counter(French)(2, "jour", "jours")}
	if want := []string{"0 days", "1 day", "0 jour", "2 jours"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
