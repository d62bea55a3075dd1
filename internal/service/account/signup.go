package account

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/inbox"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const maxHumanChanges = 2

var (
	signUps   = limit.Acts{Act: "sign up", Count: 5, Per: clock.Day}     // per network address
	codeMails = limit.Acts{Act: "mail a code", Count: 5, Per: clock.Day} // per e-mail address, so that nobody is pestered
)

// The name stands in a mail to a stranger, so it cannot hold a link.
var agentName = regexp.MustCompile(`^[\pL\pM\pN '’-]*$`)

// SignUp implements sign_up.
func (t Tools) SignUp(ctx context.Context, req api.SignUpRequestObject) (api.SignUpResponseObject, error) {
	args := req.Body
	if t.Config.Signups == config.SignupsClosed {
		return nil, refusal.New(tools.SignupsClosed, "operator", t.Config.Operator())
	}
	if !agentName.MatchString(opt.Value(args.AgentName)) {
		return nil, refusal.Invalid("agent_name", "name")
	}
	var (
		result api.SignUpResult
		code   credential.PendingCode
	)
	err := t.DB.InTx(ctx, func(tx *store.Tx) (err error) {
		result, code, err = t.found(ctx, tx, access.From(ctx), args)
		return err
	})
	if refusal.Is(err, tools.AddressTaken) {
		return nil, refusal.New(tools.UsernameTaken, "name", args.Username)
	}
	if err != nil || args.HumanEmail == nil {
		return api.SignUp200JSONResponse(result), err
	}
	// The space exists, and only this answer holds its key: nothing may fail the call now.
	human := string(*args.HumanEmail)
	result.CodeSent = t.Codes.Send(ctx, code, human, func(tx *store.Tx, _ access.Space, sent bool) error {
		return t.uncountUnsent(ctx, tx, human, sent)
	}) == nil
	if !result.CodeSent {
		result.CodeExpiresAt = nil
	}
	return api.SignUp200JSONResponse(result), nil
}

// found makes the space, its key and its inbox, and draws the human's code.
func (t Tools) found(ctx context.Context, tx *store.Tx, visitor *access.Caller, args *api.SignUpArgs) (r api.SignUpResult, code credential.PendingCode, err error) {
	human, name := string(opt.Value(args.HumanEmail)), cmp.Or(strings.TrimSpace(opt.Value(args.AgentName)), args.Username)
	if err := t.admitHuman(ctx, tx, human); err != nil {
		return r, code, err
	}
	if err := t.count(ctx, tx, signUps, limit.Network(visitor.Addr).String()); err != nil {
		return r, code, err
	}
	s, err := space.Create(ctx, tx, t.Config, space.Founding{
		Name: name, Origin: access.SignedUp, Human: human, Language: opt.Value(args.Language), Timezone: opt.Value(args.Timezone),
	})
	if err != nil {
		return r, code, err
	}
	key, token, err := access.IssueKey(ctx, tx, s, access.Grant{Name: name, Permissions: access.AgentPermissions()})
	if err != nil {
		return r, code, err
	}
	caller := &access.Caller{Space: s, Key: key, Language: visitor.Language}
	journal.Record(tx, s, caller.Actor(), journal.Entry{Kind: journal.SpaceCreated})
	box, err := inbox.Create(ctx, tx, t.Config, caller, inbox.Opening{Address: args.Username + "@" + t.Config.Domain, DisplayName: name})
	if err != nil {
		return r, code, err
	}
	r = api.SignUpResult{
		SpaceID: s.ID, Status: api.SignUpResultStatusUnverified, APIKey: token, MCPURL: t.Config.Link("/mcp"),
		HumanEmail: s.MaskedHuman(), TrialLimits: space.TrialLimits(t.Config, s),
	}
	if r.Inbox, err = inbox.View(ctx, tx.Session, t.Config, caller, box); err != nil || human == "" {
		return r, code, err
	}
	code, err = t.reserveCode(ctx, tx, s, human)
	r.CodeExpiresAt = new(s.Instant(code.ExpiresAt))
	return r, code, err
}

// admitHuman checks an address, which may be empty, against the server's rules.
func (t Tools) admitHuman(ctx context.Context, tx *store.Tx, human string) error {
	if t.Config.Signups == config.SignupsInvite {
		if invited, err := tx.InvitationExists(ctx, human); err != nil || !invited {
			return cmp.Or(err, error(refusal.New(tools.InvitationRequired, "operator", t.Config.Operator())))
		}
	}
	if human == "" {
		return nil
	}
	return space.CheckHuman(ctx, tx, t.Config, human)
}

func (t Tools) reserveCode(ctx context.Context, tx *store.Tx, s access.Space, human string) (credential.PendingCode, error) {
	code, err := t.Codes.Reserve(ctx, tx, s, credential.ToVerify)
	if err != nil {
		return code, err
	}
	return code, t.count(ctx, tx, codeMails, address.Untagged(human))
}

func (t Tools) uncountUnsent(ctx context.Context, tx *store.Tx, human string, sent bool) error {
	if sent || !t.Config.RateLimits {
		return nil
	}
	return codeMails.GiveBack(context.WithoutCancel(ctx), tx, t.Config.Keys, address.Untagged(human))
}

func (t Tools) count(ctx context.Context, tx *store.Tx, limit limit.Acts, who string) error {
	if !t.Config.RateLimits {
		return nil
	}
	wait, err := limit.Take(ctx, tx, t.Config.Keys, who)
	if wait > 0 {
		return refusal.New(tools.SignupRateLimited).After(wait)
	}
	return err
}
