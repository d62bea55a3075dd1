package apptest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// Must fails the test on an error.
func (s *Server) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// Equal fails the test, and lets it go on, unless got is want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %s, want %s", what, show(got), show(want))
	}
}

// Contains fails the test, and lets it go on, unless got holds every part.
func Contains(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s: %q lacks %q", what, got, part)
		}
	}
}

// Lacks fails the test, and lets it go on, if got holds any part.
func Lacks(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%s: %.2000q holds %q", what, got, part)
		}
	}
}

// About fails the test, and lets it go on, unless got is want, but for the real time that a test takes.
func About(t testing.TB, what string, got *clock.Instant, want time.Time) {
	t.Helper()
	Within(t, what, got, want, 2*time.Minute)
}

// Within is About with a margin of the test's choosing.
func Within(t testing.TB, what string, got *clock.Instant, want time.Time, margin time.Duration) {
	t.Helper()
	if got == nil || time.Time(*got).Sub(want).Abs() > margin {
		t.Errorf("%s: got %v, want about %v", what, got, want)
	}
}

func show(v any) string {
	if shown, err := json.Marshal(v); err == nil {
		return string(shown)
	}
	return fmt.Sprint(v)
}

// Answers fails the test, and lets it go on, unless got has this status and this refusal code.
func Answers(t testing.TB, what string, got Answer, status int, code tools.Code) {
	t.Helper()
	Equal(t, what, []any{got.Status, got.Code}, []any{status, code})
}
