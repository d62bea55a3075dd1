package outbox

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// ReplyToThread implements reply_to_thread.
func (t Tools) ReplyToThread(ctx context.Context, req api.ReplyToThreadRequestObject) (api.ReplyToThreadResponseObject, error) {
	caller, args := access.From(ctx), *req.Body
	audience := thread.Audience{To: opt.Value(args.To).Folded(), All: opt.Value(args.ReplyAll)}
	if audience.To != "" && audience.All {
		return nil, refusal.Invalid("reply_all", "with_to")
	}
	letter := compose.Letter{
		From: compose.Person{Address: string(opt.Value(args.FromAddress))}, Subject: opt.Value(args.Subject), Text: args.Text, HTML: opt.Value(args.HTML),
	}
	letter.Cc, letter.ReplyTo = letter.Spellings.FoldAll(opt.Value(args.Cc)), letter.Spellings.Fold(opt.Value(args.ReplyTo))
	if err := policy.CheckContent(letter); err != nil { // before the thread's own subject, which is not the caller's doing
		return nil, err
	}
	c := call{tool: "reply_to_thread", key: args.IdempotencyKey, dryRun: opt.Value(args.DryRun), sendAfter: args.SendAfter, metadata: args.Metadata, files: opt.Value(args.AttachmentIds)}
	args.IdempotencyKey, args.DryRun = nil, nil
	c.args = args
	c.propose = func(tx *store.Tx) (policy.Submission, error) {
		p, err := proposeReply(ctx, tx, caller, args.ThreadID, letter)
		p.RequiresApproval = opt.Value(args.RequiresApproval)
		return p, err
	}
	c.address = func(tx *store.Tx, p *policy.Submission) ([]api.Outcome, error) {
		if err := (thread.Precondition{Claim: args.Claim, LastRead: args.LastMessageID}).Check(ctx, tx, p.Thread); err != nil {
			return nil, err
		}
		if err := addressReply(ctx, tx, p, audience); err != nil || !audience.All {
			return nil, err
		}
		return leaveOutBlocked(ctx, tx, p, letter.Cc)
	}
	result, err := t.send(ctx, c)
	return api.ReplyToThread200JSONResponse(result), err
}

// proposeReply locks a thread for a letter that addressReply has yet to complete.
func proposeReply(ctx context.Context, tx *store.Tx, caller *access.Caller, threadID id.Thread, letter compose.Letter) (policy.Submission, error) {
	box, conversation, err := caller.LockThread(ctx, tx, threadID)
	if err == nil && box.Deleted() {
		err = refusal.New(tools.NotFound).Worded("deleted_inbox")
	}
	return policy.Submission{Caller: caller, Box: box, Thread: conversation, Letter: letter}, err
}

func addressReply(ctx context.Context, tx *store.Tx, p *policy.Submission, audience thread.Audience) error {
	letter, err := thread.Reply(ctx, tx, p.Box, p.Thread, audience, p.Letter)
	p.Letter = onceEach(letter)
	return err
}

// leaveOutBlocked takes off a reply to all whoever may not be written to, unless the call named them or nobody else
// remains: then the rules refuse it.
func leaveOutBlocked(ctx context.Context, tx *store.Tx, p *policy.Submission, named []string) ([]api.Outcome, error) {
	recipients := p.Letter.Recipients()
	blocked, err := policy.Blocked(ctx, tx.Session, p.Box, p.Thread.ID, recipients)
	var (
		kept []string
		left []api.Outcome
	)
	for _, recipient := range recipients {
		if refused := blocked[recipient]; refused != nil && !slices.Contains(named, recipient) {
			left = append(left, api.Outcome{Address: recipient, Status: api.MessageStatusRejected, StatusCode: new(string(refused.Code))})
		} else {
			kept = append(kept, recipient)
		}
	}
	if len(kept) == 0 {
		return nil, err
	}
	if p.Letter.Cc = kept[1:]; kept[0] != p.Letter.To.Address {
		p.Letter.To = compose.Person{Address: kept[0]}
	}
	return left, err
}
