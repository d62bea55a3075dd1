package outbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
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
	letter := compose.Letter{
		From: compose.Person{Address: string(opt.Value(args.FromAddress))}, To: compose.Person{Name: opt.Value(args.ToName), Address: string(args.To)},
		Cc: address.Strings(opt.Value(args.Cc)), Bcc: address.Strings(opt.Value(args.Bcc)),
		ReplyTo: string(opt.Value(args.ReplyTo)), Subject: args.Subject, Text: args.Text, HTML: opt.Value(args.HTML),
	}
	if err := policy.CheckContent(letter); err != nil {
		return nil, err
	}
	o := order{tool: "send_email", inbox: args.InboxID, key: args.IdempotencyKey, dryRun: opt.Value(args.DryRun), sendAfter: args.SendAfter, metadata: args.Metadata, files: opt.Value(args.AttachmentIds)}
	args.IdempotencyKey, args.DryRun = nil, nil
	o.args = args
	o.propose = func(tx *store.Tx) (policy.Proposal, error) {
		p, err := proposeFirst(ctx, tx, caller, args.InboxID, letter)
		p.Test, p.RequiresApproval = opt.Value(args.Test), opt.Value(args.RequiresApproval)
		return p, err
	}
	result, err := t.send(ctx, o)
	return api.SendEmail200JSONResponse(result), err
}

// ReplyToThread implements reply_to_thread.
func (t Tools) ReplyToThread(ctx context.Context, req api.ReplyToThreadRequestObject) (api.ReplyToThreadResponseObject, error) {
	caller, args := access.From(ctx), *req.Body
	letter := compose.Letter{
		From: compose.Person{Address: string(opt.Value(args.FromAddress))}, Cc: address.Strings(opt.Value(args.Cc)),
		ReplyTo: string(opt.Value(args.ReplyTo)), Subject: opt.Value(args.Subject), Text: args.Text, HTML: opt.Value(args.HTML),
	}
	if err := policy.CheckContent(letter); err != nil { // before the thread's own subject, which is not the caller's doing
		return nil, err
	}
	o := order{tool: "reply_to_thread", key: args.IdempotencyKey, dryRun: opt.Value(args.DryRun), sendAfter: args.SendAfter, metadata: args.Metadata, files: opt.Value(args.AttachmentIds)}
	args.IdempotencyKey, args.DryRun = nil, nil
	o.args = args
	o.propose = func(tx *store.Tx) (policy.Proposal, error) {
		p, err := proposeReply(ctx, tx, caller, args.ThreadID, letter)
		p.Premise, p.RequiresApproval = thread.Premise{Claim: args.Claim, LastRead: args.LastMessageID}, opt.Value(args.RequiresApproval)
		return p, err
	}
	result, err := t.send(ctx, o)
	return api.ReplyToThread200JSONResponse(result), err
}

// proposeFirst completes a letter that starts a thread.
func proposeFirst(ctx context.Context, tx *store.Tx, caller *access.Caller, inboxID id.Inbox, letter compose.Letter) (policy.Proposal, error) {
	box, err := caller.LockInbox(ctx, tx, inboxID)
	letter.From = compose.Person{Name: box.DisplayName, Address: cmp.Or(letter.From.Address, box.Address)}
	conversation := thread.Start(box, api.DirectionOutbound, letter.Subject, letter.To)
	return policy.Proposal{Caller: caller, Box: box, Thread: conversation, Letter: onceEach(letter)}, err
}

// onceEach takes out of the copies whoever gets the letter already.
func onceEach(letter compose.Letter) compose.Letter {
	open := opt.Distinct(append([]string{letter.To.Address}, letter.Cc...))
	letter.Cc, letter.Bcc = open[1:], opt.Distinct(slices.Concat(open, letter.Bcc))[len(open):]
	return letter
}

// proposeReply completes a letter with what its thread says.
func proposeReply(ctx context.Context, tx *store.Tx, caller *access.Caller, threadID id.Thread, letter compose.Letter) (policy.Proposal, error) {
	box, conversation, err := caller.LockThread(ctx, tx, threadID)
	if err != nil {
		return policy.Proposal{}, err
	}
	if box.Deleted() {
		return policy.Proposal{}, refusal.New(tools.NotFound).Worded("deleted_inbox")
	}
	letter.To = thread.Addressee(conversation)
	if _, err := address.Parse(letter.To.Address); err != nil {
		return policy.Proposal{}, refusal.Invalid("thread_id", "no_addressee")
	}
	ancestors, ours, err := thread.Parent(ctx, tx, box, conversation)
	letter.From = compose.Person{Name: box.DisplayName, Address: cmp.Or(letter.From.Address, ours)}
	letter.Subject, letter.Ancestors = cmp.Or(letter.Subject, thread.ReplySubject(conversation.Subject)), ancestors
	return policy.Proposal{Caller: caller, Box: box, Thread: conversation, Letter: onceEach(letter)}, err
}
