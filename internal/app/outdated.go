package app

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

const schemaPoll = time.Second

// Wait returns nil when ctx ends, or an error once a later release has migrated the database, since this one may then
// misread or spoil what it finds there. Either way the caller calls Stop.
func (s *Server) Wait(ctx context.Context) error {
	known := store.Latest()
	for clock.Sleep(ctx, schemaPoll) {
		// A node outlives an outage of its database, so a failed read is no reason to stop.
		if found, err := store.VersionOf(ctx, s.DB.Pool); err == nil && found.Exceeds(known) {
			s.outdated = true
			return store.LaterSchemaError{Found: found, Known: known}
		}
	}
	return nil
}
