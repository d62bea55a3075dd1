package calendar

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/mail/ical"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// Past these, a calendar part stays an attachment.
const (
	maxMailedSize   = 256 << 10 // bytes
	maxMailedEvents = 100       // a series and its exceptions
)

// answeredAt is an attendee's parameter: the DTSTAMP of their last answer, so that an older one cannot undo it.
const answeredAt = "X-ANSWERED-AT"

// mailed is an iTIP message (RFC 5546) that has come by mail.
type mailed struct {
	*ical.Calendar
	organizer string
	sender    func(addr string) bool // whether an address is that of its sender, authenticated
}

// Receive applies to an inbox's calendar the invitation, cancellation or answer in a message that was just filed.
// One that is malformed, stale, or from someone with no say changes nothing. Its errors are the database's.
func Receive(ctx context.Context, tx *store.Tx, box access.Inbox, in thread.Incoming, filed thread.Filed) error {
	m, found := readMailed(box, in.Mail)
	if !found || in.Authentication.DMARC == "fail" {
		return nil
	}
	if m.sender = mailbox(""); filed.Proven {
		m.sender = mailbox(in.Mail.From.Addr)
	}
	e, err := find(ctx, tx, box, m.UID)
	if err != nil {
		return err
	}
	kind := m.applyTo(e)
	if kind == "" {
		return nil
	}
	if kind != journal.CalendarAnswered {
		e.stored.InvitedIn, e.stored.Proven = filed.Thread.ID, m.sender(m.organizer)
	}
	if kind == journal.CalendarInvited { // mail leaves half the room to the inbox's own events
		if state, err := calendarOf(box).State(ctx, tx.Session); err != nil || state.Items >= MaxItems/2 || state.Bytes >= MaxBytes/2 {
			return err
		}
	}
	if err := e.save(ctx, tx); err != nil {
		if errors.Is(err, ErrInvalid) || errors.Is(err, ErrTooLarge) || errors.Is(err, ErrFull) {
			return nil
		}
		return err
	}
	journal.Record(tx, box.Space, access.Server(), journal.Entry{
		Kind: kind, Inbox: box.ID, Thread: filed.Thread.ID, Message: filed.Message, Contact: in.Mail.From.Addr,
	})
	return nil
}

// readMailed reads a message's first calendar part. Others are copies of it.
func readMailed(box access.Inbox, mail *parse.Message) (mailed, bool) {
	i := slices.IndexFunc(mail.Attachments, func(file parse.Attachment) bool {
		return file.ContentType == "text/calendar" || file.ContentType == "application/ics"
	})
	if i < 0 || len(mail.Attachments[i].Content) > maxMailedSize {
		return mailed{}, false
	}
	file := mail.Attachments[i]
	c, err := ical.Read([]byte(plaintext.Decode(file.Content, "text/calendar; charset="+file.Charset)), box.Space.Zone())
	if err != nil || len(c.UID) > MaxUID || strings.ContainsFunc(c.UID, unicode.IsControl) {
		return mailed{}, false
	}
	events := c.Events()
	if len(events) == 0 || len(events) > maxMailedEvents {
		return mailed{}, false
	}
	m := mailed{Calendar: c, organizer: organizerOf(events[0])}
	return m, !slices.ContainsFunc(events, func(event *ical.Component) bool { return organizerOf(event) != m.organizer })
}

// applyTo changes an entry, and returns what to record, or "" if it did not.
func (m mailed) applyTo(e *entry) journal.Kind {
	method := m.Get("METHOD").Word()
	if e.Calendar != nil && !e.isEvent() {
		return ""
	}
	if method == "REPLY" && e.isEvent() && organizes(e.box, e.principal()) && m.noteAnswers(e) {
		return journal.CalendarAnswered
	}
	if m.organizer == "" || e.box.Owns(m.organizer) {
		return ""
	}
	entitled := e.isEvent() && m.sender(m.organizer) && m.sender(organizerOf(e.principal()))
	switch {
	case method == "REQUEST" && m.Dated() && (e.Calendar == nil || entitled) && m.request(e):
		return journal.CalendarInvited
	case method == "CANCEL" && entitled && m.cancel(e):
		return journal.CalendarCancelled
	}
	return ""
}

// request takes in an invitation, or its organizer's update.
func (m mailed) request(e *entry) bool {
	if e.Calendar == nil {
		e.Calendar = ical.New(m.UID, e.box.Space.Zone())
		e.Drop(func(*ical.Component) bool { return true })
	}
	e.AddZones(m.Calendar)
	known, arriving := e.ByID(), m.ByID()
	series := arriving[ical.SeriesID]
	if series != nil && !e.yieldsTo(series, known[ical.SeriesID]) {
		return false
	}
	if was := known[ical.SeriesID]; series != nil && was != nil {
		moved := !m.sameTime(series, e, was)
		e.Drop(func(event *ical.Component) bool { return moved || ical.Sequence(event) < ical.Sequence(series) })
	}
	changed := false
	for _, occurrence := range slices.Sorted(maps.Keys(arriving)) {
		event, was := arriving[occurrence], cmp.Or(known[occurrence], known[ical.SeriesID])
		if series == nil && !e.yieldsTo(event, was) {
			continue
		}
		m.adopt(event, e, was)
		e.Drop(func(other *ical.Component) bool { return other == known[occurrence] })
		e.Children, changed = append(e.Children, event), true
	}
	return changed
}

// hearsay reports whether an entry came by mail that was not provably its organizer's. Its SEQUENCE then counts for
// nothing, or a forger could shut the organizer out with a high one.
func (e *entry) hearsay() bool { return !e.stored.InvitedIn.IsZero() && !e.stored.Proven }

// yieldsTo reports whether the organizer's version of an event is to replace ours (RFC 5546 §2.1.5).
func (e *entry) yieldsTo(theirs, ours *ical.Component) bool {
	if ours == nil || e.hearsay() {
		return true
	}
	newer := cmp.Compare(ical.Sequence(theirs), ical.Sequence(ours))
	return newer > 0 || newer == 0 && !ical.Cancelled(ours) && theirs.Get("DTSTAMP").Word() >= ours.Get("DTSTAMP").Word()
}

func (m mailed) sameTime(theirs *ical.Component, e *entry, ours *ical.Component) bool {
	a, b := m.First(theirs), e.First(ours)
	return a.Start.Equal(b.Start) && a.End.Equal(b.End) && theirs.Get("RRULE").Value == ours.Get("RRULE").Value
}

// adopt leaves to the inbox what is not the organizer's to say: its answer, and its alarms.
func (m mailed) adopt(event *ical.Component, e *entry, was *ical.Component) {
	if ical.Invitee(event, e.box.Owns) == nil { // it came through a list, or was passed on
		event.Props = append(event.Props, ical.Person("ATTENDEE", e.box.Address))
	}
	invitee := ical.Invitee(event, e.box.Owns)
	askedAgain := invitee.Answer() == ical.NeedsAction && was != nil && ical.Sequence(event) != ical.Sequence(was)
	*invitee, event.Children = asked(*invitee), nil
	if was == nil {
		return
	}
	event.Children = was.Children
	if before := ical.Invitee(was, e.box.Owns); before != nil && !askedAgain && !ical.Cancelled(was) && m.sameTime(event, e, was) {
		*invitee = *before
	}
}

// cancel keeps what is cancelled, marked so, with the SEQUENCE that a late copy of the invitation is judged by.
func (m mailed) cancel(e *entry) bool {
	changed := false
	for occurrence, theirs := range m.ByID() {
		if was := cmp.Or(e.ByID()[occurrence], e.principal()); ical.Cancelled(was) || !e.hearsay() && ical.Sequence(theirs) < ical.Sequence(was) {
			continue
		}
		cancelled := e.Events()
		if occurrence != ical.SeriesID {
			cancelled = e.reach(occurrence, theirs.Get("RECURRENCE-ID"))
		}
		for _, event := range cancelled {
			event.Set(sequence(ical.Sequence(theirs)))
			cancel(event)
			changed = true
		}
	}
	return changed
}

// reach returns the events that a RECURRENCE-ID names: one occurrence or, with a RANGE, all from that one on.
func (e *entry) reach(occurrence ical.ID, named ical.Prop) []*ical.Component {
	event := e.Exception(occurrence)
	if event == nil {
		return nil
	}
	if named.Param("RANGE") == "" || !event.Has("RECURRENCE-ID") {
		return []*ical.Component{event}
	}
	event.Set(event.Get("RECURRENCE-ID").With("RANGE", "THISANDFUTURE"))
	return slices.DeleteFunc(e.Events(), func(other *ical.Component) bool { return e.IDOf(other) < occurrence })
}

// noteAnswers takes from a reply its sender's own answer, if they were invited and it is to the event as it now is.
func (m mailed) noteAnswers(e *entry) bool {
	changed, arriving := false, m.ByID()
	for _, occurrence := range slices.Sorted(maps.Keys(arriving)) {
		theirs := arriving[occurrence]
		answer, was := ical.Attendee(theirs, m.sender), cmp.Or(e.ByID()[occurrence], e.principal())
		at, _ := m.Instant(theirs.Get("DTSTAMP"))
		stamp := at.UTC().Format(ical.UTCLayout)
		if guest := ical.Attendee(was, m.sender); answer == nil || guest == nil || ical.Sequence(theirs) < ical.Sequence(was) || stamp < guest.Param(answeredAt) {
			continue
		}
		if event := e.Exception(occurrence); event != nil {
			if guest := ical.Attendee(event, m.sender); guest != nil {
				*guest, changed = guest.With("PARTSTAT", answer.Answer()).With(answeredAt, stamp), true
			}
		}
	}
	return changed
}
