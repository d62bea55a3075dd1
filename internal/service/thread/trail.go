package thread

import (
	"context"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

const (
	trailLength  = 200 // messages
	maxAncestors = 50  // a longer chain of References keeps its first id and its latest ones
)

// trail is who wrote to whom in a thread's latest messages, newest first. It leaves out cancelled mail, and automatic
// mail unless that started the thread.
type trail []db.MessageTrailRow

func trailOf(ctx context.Context, tx *store.Tx, thread id.Thread) (trail, error) {
	return tx.MessageTrail(ctx, db.MessageTrailParams{ThreadID: thread, PageSize: trailLength})
}

func isIncoming(m db.Message) bool { return m.Direction == api.DirectionInbound }

// authorOf returns the address of the person behind an incoming message.
func authorOf(m db.Message) string {
	if m.Relayed {
		return m.ReplyTo
	}
	return m.FromAddress
}

func recipientsOf(m db.Message) []string {
	if isIncoming(m) {
		return slices.Concat(m.ToAddresses, m.Cc)
	}
	return slices.Concat([]string{m.ToAddress}, m.AlsoTo, m.Cc, m.Bcc)
}

func wrote(p participant.Participant, m db.Message) bool {
	return isIncoming(m) && (p.Has(authorOf(m)) || p.Is(m.ReplyTo))
}

// seenBy returns the messages that someone wrote or was sent. Citing any other would tell them of it, and its id is
// what proves its own recipients.
func (tr trail) seenBy(p participant.Participant) trail {
	return slices.DeleteFunc(slices.Clone(tr), func(row db.MessageTrailRow) bool {
		m := row.Message
		return !row.Citable || m.HeaderID == "" || !wrote(p, m) && !slices.ContainsFunc(recipientsOf(m), p.Has)
	})
}

// hasLastWord reports whether nothing has been written to someone since they last wrote.
func (tr trail) hasLastWord(p participant.Participant) bool {
	for _, row := range tr {
		switch m := row.Message; {
		case wrote(p, m):
			return !m.Automatic
		case !isIncoming(m) && slices.ContainsFunc(recipientsOf(m), p.Has):
			return false
		}
	}
	return false
}

func (tr trail) hasOursSince(t time.Time) bool {
	return slices.ContainsFunc(tr, func(row db.MessageTrailRow) bool { return !isIncoming(row.Message) && row.Message.CreatedAt.After(t) })
}

// references returns those of an answer to the newest message (RFC 5322 §3.6.4). If that message's own do not lead
// back to the oldest, they are rebuilt from the trail.
func (tr trail) references(ctx context.Context, tx *store.Tx) ([]string, error) {
	if len(tr) == 0 {
		return nil, nil
	}
	parent, root := tr[0].Message, tr[len(tr)-1].Message
	chain, err := tx.MessageAncestors(ctx, parent.ID)
	chain = append(chain, parent.HeaderID)
	if err == nil && len(chain) <= maxAncestors && !slices.Contains(chain, root.HeaderID) {
		chain, err = tx.MessageAncestors(ctx, root.ID)
		for _, row := range slices.Backward(tr) {
			chain = append(chain, row.Message.HeaderID)
		}
	}
	if extra := len(chain) - maxAncestors; extra > 0 {
		chain = slices.Delete(chain, 1, 1+extra)
	}
	return chain, err
}

// ourAddress returns which of the inbox's addresses the newest message used.
func (tr trail) ourAddress(box access.Inbox) string {
	if len(tr) == 0 {
		return box.Address
	}
	used := tr[0].Message.FromAddress
	if isIncoming(tr[0].Message) {
		used = tr[0].Message.ToAddress
	}
	if alias := address.Untagged(used); slices.Contains(box.Aliases, alias) {
		return alias
	}
	return box.Address
}

// spelling returns an address as its owner last wrote it, or else as anyone last did.
func (tr trail) spelling(addr string) address.Written {
	written := addr
	for _, row := range tr {
		m := row.Message
		if isIncoming(m) && (m.FromAddress == addr || m.ReplyTo == addr) {
			return address.Written(m.Spellings.Of(addr))
		}
		if written == addr {
			written = m.Spellings.Of(addr)
		}
	}
	return address.Written(written)
}
