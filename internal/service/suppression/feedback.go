package suppression

import (
	"context"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	returnPathPrefix  = "bounce+"
	returnPathPurpose = "return path"
)

// ReturnPath is where reports on one message come back. It is signed, so a report cannot name another message.
func ReturnPath(cfg *config.Config, message id.Message, domain string) string {
	return returnPathPrefix + cfg.Keys.Sign(returnPathPurpose, message[:]) + "@" + domain
}

// ReadReturnPath returns the message whose return path an address is.
func ReadReturnPath(cfg *config.Config, addr string) (id.Message, bool) {
	token, found := strings.CutPrefix(address.Local(addr), returnPathPrefix)
	if !found {
		return id.Message{}, false
	}
	payload, signed := cfg.Keys.Verify(returnPathPurpose, token)
	if !signed {
		return id.Message{}, false
	}
	return id.Message(payload), true
}

var quotedReturnPath = regexp.MustCompile(regexp.QuoteMeta(returnPathPrefix) + `[a-z2-7]+@[a-z0-9.-]+`)

// QuotedReturnPath returns what looks like one of our return paths in a report, or "".
func QuotedReturnPath(report []byte) string { return string(quotedReturnPath.Find(report)) }

// BlockDead blocks an address that does not exist. Only an outside MX's own word to us blocks it for every space:
// a report can be written by anyone who has seen the message.
func BlockDead(ctx context.Context, tx *store.Tx, box access.Inbox, m db.Outbox, o courier.Outcome) error {
	if o.FromMX {
		if err := BlockEverywhere(ctx, tx, o.Recipient); err != nil {
			return err
		}
	}
	entry := Entry{Target: o.Recipient, Reason: api.SuppressionReasonHardBounce, Source: o.Reply}
	return blockRecipient(ctx, tx, box, m, entry, api.ThreadStatusBounced)
}

func blockRecipient(ctx context.Context, tx *store.Tx, box access.Inbox, m db.Outbox, entry Entry, ending api.ThreadStatus) error {
	if _, _, err := Block(ctx, tx, box.Space, access.Server(), entry); err != nil {
		return err
	}
	if err := thread.End(ctx, tx, m.ThreadID, entry.Target, ending); err != nil {
		return err
	}
	tx.Enqueue(jobs.Breaker{SpaceID: box.SpaceID, InboxID: box.ID})
	return nil
}
