package campaign

import (
	"context"
	"encoding/hex"
	"fmt"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/service/policy"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const previewChunk = 5000 // members read at a time

// PreviewCampaign implements preview_campaign.
func (t Tools) PreviewCampaign(ctx context.Context, req api.PreviewCampaignRequestObject) (api.PreviewCampaignResponseObject, error) {
	caller := access.From(ctx)
	c, err := open(ctx, t.DB.Session, caller, req.Body.CampaignID)
	if err != nil {
		return nil, err
	}
	result, err := t.preview(ctx, caller, c, opt.Value(req.Body.Offset))
	return api.PreviewCampaign200JSONResponse(result), err
}

// review is a preview being made.
type review struct {
	api.Preview
	caller    *access.Caller
	c         campaign
	offset    int
	needs     [][][]string // the fields of each step's variants
	mailboxes map[string]bool
	today     policy.Headroom
}

func (t Tools) preview(ctx context.Context, caller *access.Caller, c campaign, offset int) (api.Preview, error) {
	q := t.DB.Session
	r := review{caller: caller, c: c, offset: offset, mailboxes: map[string]bool{}}
	r.Blocked, r.Deferred, r.Previews = []api.Obstacle{}, []api.Obstacle{}, []api.Sample{}
	for _, step := range c.steps {
		var needs [][]string
		for _, variant := range step.Variants {
			needs = append(needs, fieldsOf(variant))
		}
		r.needs = append(r.needs, needs)
	}
	box, err := caller.OpenInbox(ctx, q, c.InboxID)
	if err != nil {
		return r.Preview, err
	}
	if r.today, err = policy.RoomToday(ctx, q, t.Config, caller, box, c.sender(box)); err != nil {
		return r.Preview, err
	}
	if r.Revision, err = revision(ctx, q, caller, c); err != nil {
		return r.Preview, err
	}
	for after := ""; ; {
		members, err := q.MemberList(ctx, db.MemberListParams{AudienceID: c.AudienceID, After: after, PageSize: previewChunk})
		if err == nil && len(members) > 0 {
			after, err = members[len(members)-1].Email, t.reviewMembers(ctx, &r, box, members)
		}
		if err != nil {
			return r.Preview, err
		}
		if len(members) < previewChunk {
			break
		}
	}
	if err := t.conclude(ctx, &r, box); err != nil {
		return r.Preview, err
	}
	r.Campaign, err = c.view(caller)
	return r.Preview, err
}

// revision covers the campaign and its audience.
func revision(ctx context.Context, q store.Session, caller *access.Caller, c campaign) (string, error) {
	var (
		audience db.Audience
		err      error
	)
	if !c.AudienceID.IsZero() {
		audience, err = contact.OpenAudience(ctx, q, caller, c.AudienceID)
	}
	return hex.EncodeToString(secret.Hash(fmt.Sprint(c.ID, c.Revision, audience.ID, audience.Revision))[:8]), err
}

func (t Tools) reviewMembers(ctx context.Context, r *review, box access.Inbox, members []db.AudienceMember) error {
	emails := make([]string, len(members))
	for i, member := range members {
		emails[i] = member.Email
	}
	refused, err := policy.Unreachable(ctx, t.DB.Session, t.Config, box, emails)
	if err != nil {
		return err
	}
	paced := !space.PacingFloor(t.Config, box.Space).Off
	for _, member := range members {
		p, err := readPerson(member.Email, member.Name, member.Fields)
		if err != nil {
			return err
		}
		mailbox := address.Untagged(p.email)
		r.add(p, refused[p.email], paced && r.mailboxes[mailbox])
		r.mailboxes[mailbox] = true
	}
	return nil
}

func (r *review) add(p person, refused *refusal.Error, repeated bool) {
	r.Recipients++
	switch field, lacks := r.emptyField(p); {
	case refused != nil:
		r.list(&r.Blocked, &r.BlockedCount, p, string(refused.Code), func() string { return refused.Message(r.caller.Language) })
	case repeated:
		r.list(&r.Blocked, &r.BlockedCount, p, string(tools.DuplicateRecipient), func() string { return r.caller.Say("campaign.same_mailbox") })
	case lacks:
		r.list(&r.Blocked, &r.BlockedCount, p, "empty_field", func() string { return r.caller.Say("campaign.empty_field", "field", field) })
	default:
		r.sample(p)
		if r.Recipients-r.BlockedCount > r.today.Messages {
			r.list(&r.Deferred, &r.DeferredCount, p, r.today.Limit, func() string { return explain(r.caller, r.today.Limit) })
		}
	}
}

// list counts an obstacle, and words it if it is on the page asked for.
func (r *review) list(obstacles *[]api.Obstacle, count *int, p person, cause string, explain func() string) {
	if *count >= r.offset && len(*obstacles) < pageSize {
		*obstacles = append(*obstacles, api.Obstacle{Email: p.email, Cause: cause, Explanation: explain()})
	}
	*count++
}

// emptyField returns the first field that one of the person's own variants needs and they lack.
func (r *review) emptyField(p person) (string, bool) {
	for i, step := range r.c.steps {
		for _, field := range r.needs[i][variantOf(step, p.email)] {
			if p.value(field) == "" {
				return field, true
			}
		}
	}
	return "", false
}

// sample shows every variant as the first sound recipient would get it, and then as one who really will.
func (r *review) sample(p person) {
	first, at := len(r.Previews) == 0, 0
	for i, step := range r.c.steps {
		for j, variant := range step.Variants {
			if first {
				r.Previews = append(r.Previews, api.Sample{})
			}
			if first || r.Recipients <= pageSize && variantOf(step, p.email) == j && variantOf(step, r.Previews[at].To) != j {
				letter := p.letter(variant)
				r.Previews[at] = api.Sample{Step: i + 1, Variant: j + 1, To: p.email, Subject: letter.Subject, Text: letter.Text, HTML: opt.NonZero(letter.HTML)}
			}
			at++
		}
	}
}

func (t Tools) conclude(ctx context.Context, r *review, box access.Inbox) error {
	notice := "ready"
	switch {
	case r.c.Status != api.CampaignStatusDraft || r.c.Archived:
		notice = "not_draft"
	case !r.c.canSendFrom(box):
		notice = "sender"
	case r.Recipients == 0:
		notice = "empty"
	case r.BlockedCount > 0:
		notice = "blocked"
	}
	r.Ready, r.Notice = notice == "ready", r.caller.Say("campaign.notice."+notice)
	if !r.Ready || r.c.ReplyTo == "" || len(r.c.steps) == 1 {
		return nil
	}
	hosted, err := t.DB.AddressResolve(ctx, []string{address.Untagged(r.c.ReplyTo)})
	if len(hosted) == 0 || hosted[0].SpaceID != box.SpaceID {
		r.Notice += " " + r.caller.Say("campaign.notice.unseen_replies", "address", r.c.ReplyTo)
	}
	return err
}
