package calendar_test

import (
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// mail delivers an iTIP message, which is authenticated if the sender's domain is vouched for.
func (p phone) mail(from, method, calendar string) {
	p.Server.T.Helper()
	p.Server.Receive(p.letter(from, method, calendar))
}

// passOn delivers one from a domain that is not its author's.
func (p phone) passOn(from, method, calendar string) {
	p.Server.T.Helper()
	p.Server.Must(p.Server.SMTP("list@elsewhere.test", []string{p.Agent.Inbox.Address}, p.letter(from, method, calendar).Bytes()))
}

func (p phone) letter(from, method, calendar string) apptest.Mail {
	return apptest.Mail{
		From: from, To: p.Agent.Inbox.Address, Headers: []string{"Content-Type: multipart/alternative; boundary=b"},
		Body: "--b\n\nSee the calendar.\n--b\nContent-Type: text/calendar; method=" + method + "\n\n" +
			strings.NewReplacer("\r\n", "\n", "PRODID:test", "PRODID:test\nMETHOD:"+method).Replace(calendar) + "--b--",
	}
}

func (p phone) lunch(sequence string, props ...string) string {
	return apptest.Event("lunch", append(props, "SUMMARY:Lunch", "SEQUENCE:"+sequence, "ORGANIZER:mailto:"+carol,
		"ATTENDEE;PARTSTAT=ACCEPTED:mailto:"+p.Agent.Inbox.Address)...)
}

// sentTo returns the calendar in the last mail to an address, unfolded.
func (p phone) sentTo(addr string) string {
	p.Server.T.Helper()
	return strings.ReplaceAll(string(p.Server.LastTo(addr).Attachments[0].Content), "\r\n ", "")
}

func TestOnlyItsAuthenticatedOrganizerChangesAnInvitation(t *testing.T) {
	p := start(t)
	const wednesday = "DTSTART:20270106T130000Z"
	p.Server.Vouch("outside.test")
	p.passOn(carol, "REQUEST", p.lunch("99", apptest.Tuesday, "BEGIN:VALARM", "END:VALARM"))
	apptest.Equal(t, "on arrival, whatever it says of us", p.agenda("awaiting_answer", true), "01-05T14:00 Lunch awaiting")
	apptest.Equal(t, "untrusted", p.List().Items[0].Untrusted, true)
	_, onPhone := p.only()
	apptest.Equal(t, "a METHOD or a stranger's alarm on the phone", strings.Contains(onPhone, "METHOD") || strings.Contains(onPhone, "VALARM"), false)

	p.passOn(carol, "REQUEST", p.lunch("100", wednesday))
	p.passOn(carol, "CANCEL", p.lunch("100"))
	p.mail(bob, "REQUEST", p.lunch("100", wednesday))
	p.mail(bob, "REQUEST", strings.Replace(p.lunch("100", wednesday), carol, bob, 1))
	p.mail(bob, "CANCEL", p.lunch("100"))
	p.mail(carol, "REQUEST", "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n")
	p.mail(carol, "REQUEST", p.lunch("100", "DTSTART:never"))
	p.mail(carol, "REQUEST", apptest.Event("ours", apptest.Tuesday, "ORGANIZER:mailto:"+p.Agent.Inbox.Address))
	apptest.Equal(t, "after what has no say", p.agenda(), "01-05T14:00 Lunch awaiting")

	for _, step := range []struct{ what, method, calendar, want string }{
		{"the organizer's own, under a forger's number", "REQUEST", p.lunch("2", wednesday), "01-06T14:00 Lunch awaiting"},
		{what: "accept"},
		{"a stale update", "REQUEST", p.lunch("1", apptest.Tuesday), "01-06T14:00 Lunch accepted"},
		{"a stale cancellation", "CANCEL", p.lunch("1"), "01-06T14:00 Lunch accepted"},
		{"another room", "REQUEST", p.lunch("2", wednesday, "LOCATION:Upstairs"), "01-06T14:00 Lunch accepted"},
		{"another day", "REQUEST", p.lunch("3", apptest.Tuesday), "01-05T14:00 Lunch awaiting"},
		{"cancelled", "CANCEL", p.lunch("3"), "01-05T14:00 Lunch cancelled"},
		{"a late copy", "REQUEST", p.lunch("3", apptest.Tuesday), "01-05T14:00 Lunch cancelled"},
	} {
		if step.method == "" {
			p.Agent.Refused(tools.EventChanged, "respond_to_invitation", p.Args("uid", "lunch", "answer", "accepted", "revision", "stale"))
			p.change("respond_to_invitation", "uid", "lunch", "answer", "accepted", "comment", "Gladly")
			apptest.Contains(t, "answer", p.sentTo(carol), "METHOD:REPLY", "SEQUENCE:2", "COMMENT:Gladly", "PARTSTAT=ACCEPTED:mailto:"+p.Agent.Inbox.Address)
			continue
		}
		p.mail(carol, step.method, step.calendar)
		apptest.Equal(t, step.what, p.agenda(), step.want)
	}
	p.Agent.Refused(tools.InvalidArgument, "respond_to_invitation", p.Args("uid", "lunch", "answer", "accepted"))
	p.Agent.Refused(tools.InvalidArgument, "save_calendar_event", p.Args("uid", "lunch", "summary", "Mine"))
	p.Agent.Refused(tools.InvalidArgument, "cancel_calendar_event", p.Args("uid", "lunch"))
}

func TestAnOrganizerMovesAndCancelsSingleOccurrences(t *testing.T) {
	p := start(t)
	p.Server.Vouch("outside.test")
	p.mail(carol, "REQUEST", p.lunch("0", apptest.Tuesday, "RRULE:FREQ=DAILY;COUNT=5"))
	p.change("respond_to_invitation", "uid", "lunch", "answer", "tentative")
	p.mail(carol, "REQUEST", p.lunch("1", "RECURRENCE-ID:20270106T130000Z", "DTSTART:20270106T150000Z"))
	p.mail(carol, "CANCEL", p.lunch("1", "RECURRENCE-ID;RANGE=THISANDFUTURE:20270108T130000Z"))
	apptest.Equal(t, "agenda", p.agenda(),
		"01-05T14:00 Lunch tentative, 01-06T16:00 Lunch awaiting, 01-07T14:00 Lunch tentative, 01-08T14:00 Lunch cancelled, 01-09T14:00 Lunch cancelled")
	apptest.Equal(t, "to answer", p.agenda("awaiting_answer", true), "01-06T16:00 Lunch awaiting")
}

func TestAnAnswerOnADeviceBecomesADraft(t *testing.T) {
	p := start(t)
	p.mail(carol, "REQUEST", p.lunch("0", apptest.Tuesday))
	target, content := p.only()
	accepted := strings.Replace(content, "NEEDS-ACTION", "ACCEPTED", 1)
	p.Expect(204, "PUT", target, accepted)
	p.Expect(204, "PUT", target, strings.Replace(accepted, "END:VEVENT", "X-SEEN:1\r\nEND:VEVENT", 1))
	p.Put("calendar/own", apptest.Event("own", apptest.Tuesday, "ORGANIZER:mailto:"+p.Agent.Inbox.Address, "ATTENDEE:mailto:"+bob))
	drafts := apptest.Call[api.DraftPage](p.Agent, "list_drafts", Args{}).Items
	apptest.Equal(t, "drafts, and mail sent", []int{len(drafts), len(p.Server.MailTo(carol)), len(p.Server.MailTo(bob))}, []int{1, 0, 0})

	p.Agent.Human().Do("approve_message", Args{"message_id": drafts[0].ID})
	apptest.Contains(t, "answer", p.sentTo(carol), "METHOD:REPLY", "PARTSTAT=ACCEPTED")
	p.Agent.Do("add_suppression", Args{"address": carol})
	p.Expect(204, "PUT", target, strings.Replace(content, "NEEDS-ACTION", "DECLINED", 1))
	apptest.Contains(t, "an answer that cannot be mailed", p.agenda(), "Lunch declined")
}

func TestOurInvitationGoesOutAndItsAnswersComeBack(t *testing.T) {
	p := start(t)
	srv := p.Server
	srv.Vouch("outside.test")
	made := p.change("save_calendar_event", "summary", "Review; part\\2", "start", "2027-03-22T14:00", "recurrence", "FREQ=WEEKLY;COUNT=3",
		"description", "One\nATTENDEE:mailto:eve@outside.test", "attendees", []string{bob})
	uid, spring := made.Event.UID, []any{"from", "2027-03-20"}
	apptest.Contains(t, "invitation", p.sentTo(bob), "METHOD:REQUEST", "DTSTART;TZID=Europe/Paris:20270322T140000", "BYMONTH=3;BYDAY=-1SU",
		`SUMMARY:Review\; part\\2`, `One\nATTENDEE`, "RSVP=TRUE:mailto:"+bob)
	mail := srv.LastTo(bob)
	apptest.Equal(t, "method", mail.Root.FirstChild.NextSibling.ContentTypeParams["method"], "REQUEST")
	apptest.Contains(t, "text", mail.Text, "14:00", "Europe/Paris", "FREQ=WEEKLY", "One\n", bob)

	answer := func(from, attendee, partstat, sequence string) api.Answer {
		p.mail(from, "REPLY", apptest.Event(uid, "SEQUENCE:"+sequence, "ATTENDEE;PARTSTAT="+partstat+":mailto:"+attendee))
		attendees := p.List(spring...).Items[0].Attendees
		apptest.Equal(t, "attendees", len(attendees), 1)
		return attendees[0].Answer
	}
	p.passOn(bob, "REPLY", apptest.Event(uid, "ATTENDEE;PARTSTAT=ACCEPTED:mailto:"+bob))
	apptest.Equal(t, "not authenticated, or for someone else", answer(carol, bob, "ACCEPTED", "0"), api.AnswerAwaiting)
	apptest.Equal(t, "not invited", answer(carol, carol, "ACCEPTED", "0"), api.AnswerAwaiting)
	apptest.Equal(t, "his own", answer(bob, bob, "ACCEPTED", "0"), api.AnswerAccepted)

	p.Agent.Refused(tools.EventChanged, "save_calendar_event", p.Args("uid", uid, "revision", made.Event.Revision, "summary", "Review"))
	apptest.Equal(t, "mail for no change", len(p.change("save_calendar_event", "uid", uid, "start", "2027-03-22T14:00").Messages), 0)
	p.change("save_calendar_event", "uid", uid, "summary", "Review", "start", "2027-03-22T15:00")
	apptest.Equal(t, "to the earlier time", answer(bob, bob, "DECLINED", "0"), api.AnswerAwaiting)
	p.change("cancel_calendar_event", "uid", uid, "occurrence", "2027-03-29T15:00")
	p.Agent.Refused(tools.InvalidArgument, "cancel_calendar_event", p.Args("uid", uid, "occurrence", "2027-03-29T15:00"))
	apptest.Equal(t, "agenda", p.agenda(spring...), "03-22T15:00 Review, 04-05T15:00 Review")
	srv.Live(clock.Day)
	apptest.Contains(t, "one cancelled", p.sentTo(bob), "METHOD:CANCEL", "RECURRENCE-ID:20270329T130000Z", "SEQUENCE:2")
	apptest.Equal(t, "mail for the series", len(p.change("cancel_calendar_event", "uid", uid).Messages), 1)
	apptest.Equal(t, "mail for it again", len(p.change("cancel_calendar_event", "uid", uid).Messages), 0)
	_, onPhone := p.only()
	apptest.Contains(t, "on the phone", onPhone, "STATUS:CANCELLED")
}

func TestInvitationsObeyTheSendingRules(t *testing.T) {
	p := start(t)
	meeting := []any{"summary", "Review", "start", "2027-01-05T14:00"}
	p.Agent.Do("add_suppression", Args{"address": carol})
	p.Agent.Refused(tools.RecipientSuppressed, "save_calendar_event", p.Args(append(meeting, "attendees", []string{bob, carol})...))
	p.Agent.Refused(tools.SecretInMessage, "save_calendar_event", p.Args(append(meeting, "attendees", []string{bob}, "description", p.Agent.Key)...))
	apptest.Equal(t, "after the refusals", p.agenda(), "")

	p.Agent.Human().Do("update_settings", Args{"require_approval": true})
	made := p.change("save_calendar_event", append(meeting, "attendees", []string{bob})...)
	apptest.Equal(t, "held", []any{made.Messages[0].Status, len(p.Server.MailTo(bob))}, []any{api.MessageStatusDraft, 0})
	p.Agent.Refused(tools.InvalidArgument, "update_draft", Args{"message_id": made.Messages[0].ID, "text": "Nothing much"})
	p.Agent.Do("add_suppression", Args{"address": bob})
	left := p.change("save_calendar_event", "uid", made.Event.UID, "attendees", []string{})
	apptest.Equal(t, "a blocked guest taken off", len(left.Event.Attendees)+len(left.Messages), 0)
}

func TestTwoInboxesHereAgreeOnAMeeting(t *testing.T) {
	p := start(t)
	guest := phone{p.Agent.NewInbox("guest").Phone()}
	uid := p.change("save_calendar_event", "summary", "Fête", "start", "2027-01-05", "attendees", []string{guest.Agent.Inbox.Address}).Event.UID
	p.Server.Settle()
	apptest.Equal(t, "the guest's agenda", guest.agenda(), "01-05T00:00 Fête awaiting")
	guest.change("respond_to_invitation", "uid", uid, "answer", "declined")
	p.Server.Settle()
	apptest.Equal(t, "the answer", p.List().Items[0].Attendees[0].Answer, api.AnswerDeclined)
	p.change("save_calendar_event", "uid", uid, "attendees", []string{})
	p.Server.Settle()
	apptest.Equal(t, "once taken off", guest.agenda(), "01-05T00:00 Fête cancelled")
}
