package access

import (
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// NotFound is the refusal for anything that does not exist or is not the caller's.
func NotFound() error { return refusal.New(tools.NotFound) }

// OrNotFound turns a query's "no row" into that refusal.
func OrNotFound(err error) error {
	if store.Missing(err) {
		return NotFound()
	}
	return err
}

// IgnoreNotFound returns err, unless it says that the object is gone, which leaves a job nothing to do.
func IgnoreNotFound(err error) error {
	if refusal.Is(err, tools.NotFound) {
		return nil
	}
	return err
}
