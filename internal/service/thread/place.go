package thread

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// A reply that cites nothing is matched with the threads of this much of its sender's mail.
const (
	subjectSpan  = 30 * clock.Day
	subjectReach = 200 // messages each way
)

// Place finds where File would put a message: in the thread that it cites, or that its sender and subject single out,
// or else in a new one. A subject alone never joins one: anybody can write the same subject.
func Place(ctx context.Context, tx *store.Tx, box access.Inbox, in Incoming) (Filed, error) {
	filed, from := Filed{Proven: in.Authentication.Aligned}, in.Mail.From
	cited, err := citedBy(ctx, tx, box, in.Mail)
	if err != nil {
		return Filed{}, err
	}
	thread := in.About
	for _, m := range cited {
		thread = cmp.Or(thread, m.ThreadID)
		if m.Direction == api.DirectionOutbound && m.ThreadID == thread {
			filed.Answers = cmp.Or(filed.Answers, m.ID)
			filed.Addressed = filed.Addressed || slices.ContainsFunc(m.Recipients, func(to string) bool { return address.SameMailbox(from.Addr, to) })
		}
	}
	if !thread.IsZero() {
		filed.Proven = filed.Proven || filed.Addressed && in.Authentication.DMARC != "fail"
		filed.Thread, err = tx.ThreadGet(ctx, thread)
		return filed, err
	}
	alike, err := threadsLike(ctx, tx, box, in)
	if filed.BySubject = len(alike) == 1; filed.BySubject {
		filed.Thread = alike[0]
	} else {
		author := authorIn(box, in, true)
		filed.Thread = Start(box, api.DirectionInbound, in.Mail.Subject, compose.Person{Name: author.Name, Address: author.Addr})
	}
	return filed, err
}

// citedBy returns the inbox's messages that a mail cites, nearest ancestor first.
func citedBy(ctx context.Context, tx *store.Tx, box access.Inbox, mail *parse.Message) ([]db.MessageFindCitedRow, error) {
	citations := slices.Concat(mail.References, mail.InReplyTo)
	if len(citations) == 0 {
		return nil, nil
	}
	cited, err := tx.MessageFindCited(ctx, db.MessageFindCitedParams{InboxID: box.ID, HeaderIDs: citations})
	slices.SortStableFunc(cited, func(a, b db.MessageFindCitedRow) int {
		return slices.Index(citations, b.HeaderID) - slices.Index(citations, a.HeaderID)
	})
	return cited, err
}

// threadsLike returns the recent threads that have the sender and the subject of a reply without threading fields.
func threadsLike(ctx context.Context, tx *store.Tx, box access.Inbox, in Incoming) ([]db.Thread, error) {
	mail, author := in.Mail, authorIn(box, in, false).Addr
	if len(mail.References)+len(mail.InReplyTo) > 0 || in.Authentication.DMARC == "fail" || !parse.IsReply(mail.Subject) {
		return nil, nil
	}
	threads, err := tx.ThreadListWith(ctx, db.ThreadListWithParams{InboxID: box.ID, Address: author, Since: tx.Now().Add(-subjectSpan), Reach: subjectReach})
	topic, answerAt := parse.Topic(mail.Subject), replyTo(box, mail)
	return slices.DeleteFunc(threads, func(t db.Thread) bool {
		// An unmarked form writes for many people, whom only Reply-To tells apart.
		forAnother := answerAt != "" && t.ReplyTo != "" && !address.SameMailbox(answerAt, t.ReplyTo)
		return topic == "" || parse.Topic(t.Subject) != topic || !People(t)[0].Has(author) || forAnother
	}), err
}
