package outbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Tools are the tools that send and cancel mail.
type Tools struct {
	DB     *store.DB
	Config *config.Config
}

// SendEmail implements send_email.
func (t Tools) SendEmail(ctx context.Context, req api.SendEmailRequestObject) (api.SendEmailResponseObject, error) {
	caller, args := access.From(ctx), *req.Body
	letter := compose.Letter{From: compose.Person{Address: string(opt.Value(args.FromAddress))}, Subject: args.Subject, Text: args.Text, HTML: opt.Value(args.HTML)}
	spellings := &letter.Spellings
	letter.To, letter.ReplyTo = compose.Person{Name: opt.Value(args.ToName), Address: spellings.Fold(args.To)}, spellings.Fold(opt.Value(args.ReplyTo))
	letter.AlsoTo, letter.Cc, letter.Bcc = spellings.FoldAll(opt.Value(args.AlsoTo)), spellings.FoldAll(opt.Value(args.Cc)), spellings.FoldAll(opt.Value(args.Bcc))
	if err := policy.CheckContent(letter); err != nil {
		return nil, err
	}
	c := call{tool: "send_email", inbox: args.InboxID, key: args.IdempotencyKey, dryRun: opt.Value(args.DryRun), sendAfter: args.SendAfter, metadata: args.Metadata, files: opt.Value(args.AttachmentIds)}
	args.IdempotencyKey, args.DryRun = nil, nil
	c.args = args
	c.propose = func(tx *store.Tx) (policy.Submission, error) {
		p, err := proposeFirst(ctx, tx, caller, args.InboxID, letter)
		p.Test, p.RequiresApproval = opt.Value(args.Test), opt.Value(args.RequiresApproval)
		return p, err
	}
	result, err := t.send(ctx, c)
	return api.SendEmail200JSONResponse(result), err
}

// proposeFirst completes a letter that starts a thread.
func proposeFirst(ctx context.Context, tx *store.Tx, caller *access.Caller, inboxID id.Inbox, letter compose.Letter) (policy.Submission, error) {
	box, err := caller.LockInbox(ctx, tx, inboxID)
	letter.From = compose.Person{Name: box.DisplayName, Address: cmp.Or(letter.From.Address, box.Address)}
	conversation := thread.Start(box, api.DirectionOutbound, letter.Subject, letter.To)
	return policy.Submission{Caller: caller, Box: box, Thread: conversation, Letter: onceEach(letter)}, err
}

// onceEach takes out of the copies whoever gets the letter already.
func onceEach(letter compose.Letter) compose.Letter {
	named := []string{letter.To.Address}
	for _, field := range []*[]string{&letter.AlsoTo, &letter.Cc, &letter.Bcc} {
		*field = opt.Distinct(slices.Concat(named, *field))[len(named):]
		named = append(named, *field...)
	}
	return letter
}
