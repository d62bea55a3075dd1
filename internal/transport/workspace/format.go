package workspace

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// when words an instant as briefly as it can be told from now. Results are already in the space's zone.
func (v *visit) when(instant clock.Instant) string {
	t := time.Time(instant)
	if t.Format(time.DateOnly) == time.Time(v.status.Now).Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return v.date(t) + t.Format(", 15:04")
}

func (v *visit) date(t time.Time) string {
	date := t.Format("2 ") + strings.Fields(v.say("months"))[t.Month()-1]
	if t.Year() != time.Time(v.status.Now).Year() {
		date += t.Format(" 2006")
	}
	return date
}

func (v *visit) weekday(t time.Time) string { return strings.Fields(v.say("weekdays"))[t.Weekday()] }

func (v *visit) lastUse(at *clock.Instant) string {
	if at == nil {
		return v.say("never_used")
	}
	return v.say("last_used", "at", v.when(*at))
}

func (v *visit) subject(subject string) string { return cmp.Or(subject, v.say("no_subject")) }

func (v *visit) size(bytes int) string { return v.say("kilobytes", "n", (bytes+999)/1000) }

func (v *visit) draftCount() (count int) {
	for _, box := range v.status.Inboxes {
		count += box.Drafts
	}
	return count
}

// inbox returns nil for one that was deleted, or is not the viewer's.
func (v *visit) inbox(inbox api.InboxID) *api.Inbox {
	for _, box := range v.status.Inboxes {
		if box.ID == inbox {
			return &box
		}
	}
	return nil
}

func (v *visit) inboxAddress(inbox api.InboxID) string {
	return opt.Or(v.inbox(inbox), api.Inbox{Address: v.say("deleted_inbox")}).Address
}

func nameOr(name *string, address string) string { return cmp.Or(opt.Value(name), address) }

func initial(name string) string {
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "@"
}

// tones colour the states of messages, threads, inboxes, domains, records and deliveries. The others are neutral.
var tones = map[string]string{
	"active": "good", "delivered": "good", "found": "good", "replied": "good", "sent": "good", "verified": "good",
	"different": "warn", "draft": "warn", "escalated": "warn", "paused": "warn", "pending": "warn", "unanswered": "warn", "unsubscribed": "warn",
	"bounced": "bad", "failed": "bad", "missing": "bad", "past_due": "bad", "rejected": "bad", "suspended": "bad",
}

func inboxState(box api.Inbox) string {
	if box.Paused && box.Status == api.InboxStateActive {
		return "paused"
	}
	return string(box.Status)
}
