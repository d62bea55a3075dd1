package dav_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/tools"
)

func TestACancellationDoesNotCarryOffASecretThatADeviceWrote(t *testing.T) {
	p := start(t)
	p.put("calendar/review.ics", event("review", "DTSTART:20270105T130000Z", "SUMMARY:Rotate "+p.agent.Key,
		"ORGANIZER:mailto:"+p.agent.Inbox.Address, "ATTENDEE:mailto:bob@outside.test"))
	p.agent.Refused(tools.SecretInMessage, "cancel_calendar_event", p.args("uid", "review"))
}
