package apptest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
)

// invariants are what the database caches or promises. Each query counts the rows that break one.
var invariants = map[string]string{
	"the outbox tallies match the outbox": `
		SELECT count(*) FROM inboxes i JOIN spaces s ON s.id = i.space_id LEFT JOIN outbox_tallies t ON t.inbox_id = i.id
		WHERE NOT s.erasing AND (coalesce(t.drafts, 0), coalesce(t.queued, 0)) <> (
			SELECT count(*) FILTER (WHERE status = 'draft'), count(*) FILTER (WHERE status = 'queued') FROM outbox WHERE inbox_id = i.id)`,
	"the thread tallies match the threads": `
		SELECT count(*) FROM (SELECT inbox_id, thread_kind(t) AS kind, count(*) FROM threads t GROUP BY 1, 2) counted
		FULL JOIN thread_tallies k USING (inbox_id, kind) WHERE coalesce(counted.count, 0) <> coalesce(k.threads, 0)`,
	"a thread counts its messages": `
		SELECT count(*) FROM threads t JOIN spaces s ON s.id = t.space_id
		WHERE NOT s.erasing AND t.message_count <> (SELECT count(*) FROM messages WHERE thread_id = t.id)`,
	"the journal has no gap": `
		SELECT count(*) FROM journal_heads h WHERE h.position <> (
			SELECT coalesce(min(position) - 1 + count(*), h.position) FROM events WHERE space_id = h.space_id)`,
	"incoming mail is kept raw": `
		SELECT count(*) FROM messages m WHERE direction = 'inbound' AND NOT EXISTS (SELECT FROM raw_messages WHERE message_id = m.id)
			AND NOT EXISTS (SELECT FROM objects WHERE message_id = m.id AND digest IS NOT NULL)`,
	"a message is leased or due, never both": `
		SELECT count(*) FROM claims JOIN outbox USING (message_id) WHERE due_at IS NOT NULL`,
}

func checkConsistency(t testing.TB, databaseURL string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		t.Errorf("connect to check the database: %v", err)
		return
	}
	defer conn.Close(ctx) //nolint:errcheck // it only read
	for promise, query := range invariants {
		var broken int
		if err := conn.QueryRow(ctx, query).Scan(&broken); err != nil || broken > 0 {
			t.Errorf("%s: %d rows say otherwise (%v)", promise, broken, err)
		}
	}
}
