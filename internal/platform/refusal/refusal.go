// Package refusal is the one kind of error that a caller is told about. Any other error is internal.
package refusal

import (
	"errors"
	"math"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

// Error is a stable code with the facts that the catalogues need to word it.
type Error struct {
	Code       tools.Code
	Status     int // only for the few codes that have a second one
	RetryAfter int // seconds
	entry      string
	facts      text.Facts
	Cause      error // for the log only
}

// New returns a refusal. facts are pairs of name and value.
func New(code tools.Code, facts ...any) *Error {
	return &Error{Code: code, entry: "refusal." + string(code), facts: text.Pairs(facts...)}
}

// Invalid returns invalid_argument for one parameter. problem names the catalogue's wording of what is wrong.
func Invalid(param, problem string, facts ...any) *Error {
	return New(tools.InvalidArgument, append(facts, "param", param)...).Worded(problem)
}

// Internal returns the refusal of a failure that is ours. It gives the request's id, by which the log has the cause.
func Internal(request string) *Error { return New(tools.Internal, "request", request) }

// Unavailable returns the refusal of a node that is overloaded or without its database.
func Unavailable() *Error {
	const pause = 5 * time.Second // about what a restart of PostgreSQL takes
	return New(tools.Unavailable).After(pause)
}

// Worded chooses another wording than the code's usual one.
func (e *Error) Worded(variant string) *Error {
	e.entry += "." + variant
	return e
}

// After says how long until a retry can succeed. The wording sees it as the fact "seconds".
func (e *Error) After(wait time.Duration) *Error {
	e.RetryAfter = int(math.Ceil(wait.Seconds()))
	e.facts["seconds"] = e.RetryAfter
	return e
}

// Message says what happened.
func (e *Error) Message(language text.Language) string {
	return text.Render(language, e.entry+".message", e.facts)
}

// Hint says what to do next.
func (e *Error) Hint(language text.Language) string {
	return text.Render(language, e.entry+".hint", e.facts)
}

func (e *Error) Error() string { return e.Message(text.English) + " (" + string(e.Code) + ")" }

// From returns the refusal in err, if there is one.
func From(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Is reports whether err is a refusal with that code.
func Is(err error, code tools.Code) bool {
	refused, ok := From(err)
	return ok && refused.Code == code
}

// OrProvisioningFailed returns a refusal as it is, and any other failure of a change to the mail store as the one
// that the contract has for it.
func OrProvisioningFailed(err error) error {
	if _, refused := From(err); refused || err == nil {
		return err
	}
	failed := New(tools.ProvisioningFailed)
	failed.Cause = err
	return failed
}
