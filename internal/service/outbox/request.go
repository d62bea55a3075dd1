package outbox

import (
	"context"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Request is a message that another service has written for a caller.
type Request struct {
	Inbox            id.Inbox
	Thread           id.Thread // it goes there if its recipient is answered there at that address; else it starts one
	Letter           compose.Letter
	RequiresApproval bool
	Campaign         id.Campaign
	Approved         bool // a human has approved it beforehand
}

// Submit accepts a request under the same rules as a call of send_email or reply_to_thread, in the caller's transaction.
// A refusal has written nothing.
func Submit(ctx context.Context, tx *store.Tx, cfg *config.Config, caller *access.Caller, tool string, r Request) (db.Outbox, error) {
	if letter := r.Letter; secret.Spotted(letter.Subject, letter.Text, letter.HTML, letter.To.Name) {
		return db.Outbox{}, refusal.New(tools.SecretInMessage)
	}
	p, err := r.propose(ctx, tx, caller)
	if err != nil {
		return db.Outbox{}, err
	}
	p.RequiresApproval, p.Approved = r.RequiresApproval, r.Approved
	m, err := call{tool: tool, args: r}.blank(caller)
	if err != nil {
		return m, err
	}
	m.CampaignID = r.Campaign
	return accept(ctx, tx, cfg, &p, m, nil)
}

func (r Request) propose(ctx context.Context, tx *store.Tx, caller *access.Caller) (policy.Submission, error) {
	if !r.Thread.IsZero() {
		p, err := proposeReply(ctx, tx, caller, r.Thread, r.Letter)
		if err == nil {
			err = addressReply(ctx, tx, &p, thread.Audience{To: r.Letter.To.Address})
		}
		if _, refused := refusal.From(err); !refused && (err != nil || p.Letter.To.Address == r.Letter.To.Address) {
			return p, err
		}
	}
	return proposeFirst(ctx, tx, caller, r.Inbox, r.Letter)
}
