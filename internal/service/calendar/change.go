package calendar

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/outbox"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const threadReach = 50 // messages of a guest's among which their thread is looked for

// call is what the tools that write have in common.
type call struct {
	tool             string
	inbox            id.Inbox
	uid, revision    *string // without a uid, it makes a new event
	requiresApproval *bool
}

// change is one transaction's work on one entry.
type change struct {
	*entry
	call
	tx     *store.Tx
	cfg    *config.Config
	caller *access.Caller
	posted []id.Message
}

// carryOut has edit change an entry and post its mail, and saves it. edit returns the occurrence to show.
func (t Tools) carryOut(ctx context.Context, o call, edit func(*change) (ical.Occurrence, error)) (api.CalendarChange, error) {
	return store.Result(ctx, t.DB, func(tx *store.Tx) (api.CalendarChange, error) {
		c := &change{call: o, tx: tx, cfg: t.Config, caller: access.From(ctx)}
		if err := c.open(ctx); err != nil {
			return api.CalendarChange{}, err
		}
		before, former := c.Bytes(), c.stored
		shown, err := edit(c)
		if err == nil && !bytes.Equal(before, c.Bytes()) {
			if err = c.save(ctx, tx); err == nil {
				err = c.keepUndo(ctx, former)
			}
		}
		if errors.Is(err, ErrFull) || errors.Is(err, ErrTooLarge) {
			err = refusal.Invalid("inbox_id", "calendar_full")
		}
		if err != nil {
			return api.CalendarChange{}, err
		}
		messages, err := thread.Read(ctx, tx.Session, c.caller, thread.Reading{}, thread.Each(c.posted, thread.Whole)...)
		return api.CalendarChange{Event: c.view(shown), Messages: opt.List(messages)}, err
	})
}

func (c *change) open(ctx context.Context) error {
	box, err := c.caller.LockInbox(ctx, c.tx, c.inbox)
	if err != nil {
		return err
	}
	uid := opt.Or(c.uid, secret.Random()+"@"+address.Domain(box.Address))
	c.entry, err = find(ctx, c.tx, box, uid)
	switch {
	case err != nil:
		return err
	case c.uid == nil:
		c.Calendar = ical.New(uid, box.Space.Zone())
	case !c.isEvent():
		return access.NotFound()
	case c.revision != nil && *c.revision != c.stored.Etag:
		return refusal.New(tools.EventChanged)
	}
	return nil
}

func (c *change) record(kind journal.Kind, contact string) {
	journal.Record(c.tx, c.box.Space, c.caller.Actor(), journal.OfInbox(kind, c.box).To(contact))
}

// notice is a mail about an event, for any recipient.
type notice struct {
	wording  string // in the catalogues, under "calendar"
	about    ical.Occurrence
	comment  string
	from     string
	calendar string
}

// post mails a notice to one person. Its text says all that its calendar does, since the text is what a human approves.
func (c *change) post(ctx context.Context, n notice, to string) error {
	if secret.Spotted(strings.ReplaceAll(n.calendar, "\r\n ", "")) { // unfolded
		return refusal.New(tools.SecretInMessage)
	}
	view, space := c.view(n.about), c.box.Space
	start, end := n.about.Start.In(space.Zone()), n.about.End.In(space.Zone())
	if view.AllDay {
		end = end.AddDate(0, 0, -1)
	}
	facts := text.Facts{
		"summary": view.Summary, "start": start, "end": end, "all_day": view.AllDay, "zone": space.Zone().String(), "location": view.Location,
		"recurrence": n.about.Event.Get("RRULE").Value, "description": n.about.Event.Get("DESCRIPTION").Text(),
		"attendees": c.guests(n.about.Event), "comment": n.comment, "from": n.from,
	}
	word := func(key string) string { return strings.TrimSpace(text.Render(space.Language, "calendar."+key, facts)) }
	facts["when"] = word("when")
	conversation, err := c.threadWith(ctx, to)
	if err != nil {
		return err
	}
	m, err := outbox.Submit(ctx, c.tx, c.cfg, c.caller, c.tool, outbox.Request{
		Inbox: c.box.ID, Thread: conversation, RequiresApproval: opt.Value(c.requiresApproval),
		Letter: compose.Letter{
			From: compose.Person{Address: n.from}, To: compose.Person{Address: to}, Spellings: spellingsOf(n.about.Event, to),
			Subject: word(n.wording + ".subject"), Text: word(n.wording + ".text"), Calendar: n.calendar,
		},
	})
	if err == nil {
		c.posted = append(c.posted, m.MessageID)
	}
	return err
}

// threadWith returns the thread of the invitation, else the latest whose answers go to someone, else none. News of an
// event is a follow-up: in a new thread each time, it would be refused as a second first message.
func (c *change) threadWith(ctx context.Context, addr string) (id.Thread, error) {
	threads, err := c.tx.ThreadListWith(ctx, db.ThreadListWithParams{InboxID: c.box.ID, Address: addr, Reach: threadReach})
	var chosen id.Thread
	for _, t := range threads {
		if thread.People(t)[0].AnswerAt() == addr && (chosen.IsZero() || t.ID == c.stored.InvitedIn) {
			chosen = t.ID
		}
	}
	return chosen, err
}

// guests lists the attendees of events, each once and without the inbox.
func (e *entry) guests(events ...*ical.Component) []string {
	var guests []string
	seen := map[string]bool{"": true}
	for _, event := range events {
		for attendee := range event.All("ATTENDEE") {
			if addr := attendee.Address(); !seen[addr] && !e.box.Owns(addr) {
				guests, seen[addr] = append(guests, addr), true
			}
		}
	}
	return guests
}

// spellingsOf returns how an event writes one person's address.
func spellingsOf(event *ical.Component, addr string) (spellings address.Spellings) {
	for _, p := range event.Props {
		if (p.Name == "ORGANIZER" || p.Name == "ATTENDEE") && p.Address() == addr {
			spellings.Fold(p.Written())
		}
	}
	return spellings
}
