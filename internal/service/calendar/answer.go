package calendar

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const respondTool = "respond_to_invitation"

// RespondToInvitation implements respond_to_invitation.
func (t Tools) RespondToInvitation(ctx context.Context, req api.RespondToInvitationRequestObject) (api.RespondToInvitationResponseObject, error) {
	args := req.Body
	o := call{respondTool, args.InboxID, &args.UID, args.Revision, args.RequiresApproval}
	result, err := t.carryOut(ctx, o, func(c *change) (ical.Occurrence, error) {
		var answered []*ical.Component
		for _, event := range c.Events() {
			if invitee := ical.Invitee(event, c.box.Owns); invitee != nil && !ical.Cancelled(event) {
				*invitee = invitee.With("PARTSTAT", strings.ToUpper(string(args.Answer))).With("RSVP", "FALSE")
				answered = append(answered, event)
			}
		}
		switch {
		case len(answered) > 0:
			return c.First(foremost(answered)), c.reply(ctx, answered, opt.Value(args.Comment))
		case ical.Cancelled(c.principal()):
			return ical.Occurrence{}, refusal.Invalid("uid", "calendar_cancelled")
		}
		return ical.Occurrence{}, refusal.Invalid("uid", "calendar_not_invited")
	})
	return api.RespondToInvitation200JSONResponse(result), err
}

// reply mails the organizer our answer to some events (RFC 5546 §3.2.3).
func (c *change) reply(ctx context.Context, events []*ical.Component, comment string) error {
	answers := make([]*ical.Component, len(events))
	for i, event := range events {
		invitee := ical.Invitee(event, c.box.Owns)
		answers[i] = outline(event)
		if answers[i].Set(ical.Person("ATTENDEE", invitee.Address()).With("PARTSTAT", invitee.Answer())); comment != "" {
			answers[i].Set(ical.Text("COMMENT", comment))
		}
	}
	first := foremost(events)
	invitee := ical.Invitee(first, c.box.Owns)
	c.record(journal.CalendarAnswered, organizerOf(first))
	return c.post(ctx, notice{
		wording: string(answerOf(invitee)), about: c.First(first), comment: comment, from: invitee.Address(),
		calendar: c.Message("REPLY", c.tx.Now(), answers...),
	}, organizerOf(first))
}

// NoteAnswer makes a draft of the answer that a device has given to an invitation by rewriting it. A device never sends.
// If the sending rules refuse even a draft, the answer stays in the calendar alone.
func NoteAnswer(ctx context.Context, tx *store.Tx, cfg *config.Config, device credential.Device, before, after Object) error {
	if before.UID != after.UID || before.Etag == after.Etag {
		return nil
	}
	was, wasErr := read(device.Box, before)
	now, nowErr := read(device.Box, after)
	if err := cmp.Or(wasErr, nowErr); err != nil {
		return err
	}
	answered := newlyAnswered(was, now)
	if len(answered) == 0 {
		return nil
	}
	human := &access.Caller{
		Space: device.Box.Space, Language: device.Box.Space.Language,
		Key: db.Key{Name: device.Label, Permissions: []api.Permission{api.PermissionApprove}}, // as the journal knows a human
	}
	c := change{entry: now, call: call{tool: respondTool, requiresApproval: new(true)}, tx: tx, cfg: cfg, caller: human}
	err := c.reply(ctx, answered, "")
	if _, refused := refusal.From(err); refused {
		return nil
	}
	return err
}

func newlyAnswered(was, now *entry) []*ical.Component {
	earlier, asked := was.ByID(), map[ical.ID]string{}
	for occurrence, event := range earlier {
		if invitee := ical.Invitee(event, was.box.Owns); invitee != nil {
			asked[occurrence] = invitee.Answer()
		}
	}
	return slices.DeleteFunc(now.Events(), func(event *ical.Component) bool {
		invitee, answer := ical.Invitee(event, now.box.Owns), cmp.Or(asked[now.IDOf(event)], asked[ical.SeriesID])
		return invitee == nil || answer == "" || invitee.Answer() == answer || invitee.Answer() == ical.NeedsAction || ical.Cancelled(event)
	})
}
