package delivery

import (
	"context"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
)

const (
	turnInterval = 250 * time.Millisecond
	turnCost     = 20 // a turn reads the whole backlog, so turns take at most one part in this many of the time
)

// nextDue returns the due messages for which there is room, oldest first. That order alone would put a quiet space's
// mail behind the whole backlog of a busy one. So while there is a backlog, each space with nothing on its way gets a
// turn at times, in room that is kept for this.
func (d Dispatcher) nextDue(ctx context.Context, running *inFlight, now time.Time) ([]db.OutboxDueRow, error) {
	busy := running.busyDomains()
	due, err := d.DB.OutboxDue(ctx, db.OutboxDueParams{Now: now, BusyDomains: busy, PageSize: roundSize})
	fitting := running.fit(due, maxInFlight, maxPerDomain)
	backlog := len(busy) > 0 || len(fitting) < len(due) || len(due) == roundSize
	if err != nil || !backlog || time.Now().Before(running.nextTurn) {
		return fitting, err
	}

	start := time.Now()
	firsts, err := d.DB.OutboxDueFirsts(ctx, db.OutboxDueFirstsParams{Now: now, SpaceIDs: running.spaces(), PageSize: roundSize})
	running.nextTurn = time.Now().Add(max(turnInterval, turnCost*time.Since(start)))
	due = make([]db.OutboxDueRow, len(firsts))
	for i, row := range firsts {
		due[i] = db.OutboxDueRow(row)
	}
	if turn := running.fit(due, maxInFlight+roundSize, 2*maxPerDomain); len(turn) > 0 {
		return turn, nil
	}
	return fitting, err
}
