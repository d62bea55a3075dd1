package outbox

import (
	"context"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const maxForwarded = 1_000_000 // characters: about what a call can carry

var forwardPrefix = regexp.MustCompile(`(?i)^\s*(fwd?|tr)\s*:`)

// ForwardMessage implements forward_message.
func (t Tools) ForwardMessage(ctx context.Context, req api.ForwardMessageRequestObject) (api.ForwardMessageResponseObject, error) {
	caller, args := access.From(ctx), *req.Body
	if !caller.Has(api.PermissionRead) { // its result shows the message
		return nil, refusal.New(tools.Forbidden, "tool", "forward_message", "permissions", []api.Permission{api.PermissionRead}, "human", false)
	}
	read, err := thread.Read(ctx, t.DB.Session, caller, thread.Reading{}, thread.Excerpt{Message: args.MessageID, Allowance: maxForwarded})
	if err != nil {
		return nil, err
	}
	original := read[0]
	letter, err := forwarding(caller.Space, original, args)
	if err != nil {
		return nil, err
	}
	c := call{tool: "forward_message", key: args.IdempotencyKey, dryRun: opt.Value(args.DryRun)}
	for _, file := range original.Attachments {
		if *args.IncludeAttachments && file.Size > 0 {
			c.files = append(c.files, file.ID)
		}
	}
	args.IdempotencyKey, args.DryRun = nil, nil
	c.args = args
	c.propose = func(tx *store.Tx) (policy.Submission, error) {
		p, err := proposeFirst(ctx, tx, caller, original.InboxID, letter)
		p.RequiresApproval = opt.Value(args.RequiresApproval)
		return p, err
	}
	result, err := t.send(ctx, c)
	return api.ForwardMessage200JSONResponse(result), err
}

// forwarding writes the letter. Only the caller's own note is checked for placeholders, but no secret leaves, whoever wrote it.
func forwarding(space access.Space, original api.Message, args api.ForwardMessageArgs) (compose.Letter, error) {
	letter := compose.Letter{Text: text.Render(space.Language, "forwarded", original)}
	letter.To.Address = letter.Spellings.Fold(args.To)
	if original.Truncated {
		return letter, refusal.Invalid("message_id", "too_long_to_forward")
	}
	if note := strings.TrimSpace(opt.Value(args.Text)); note != "" {
		if err := policy.CheckContent(compose.Letter{Text: note}); err != nil {
			return letter, err
		}
		letter.Text = note + "\n\n" + letter.Text
	}
	letter.Subject, letter.Text = thread.Prefixed("Fwd: ", forwardPrefix, original.Subject), letter.Text+"\n\n"+original.Text
	if secret.Spotted(letter.Text, letter.To.Address) {
		return letter, refusal.New(tools.SecretInMessage)
	}
	return letter, nil
}
