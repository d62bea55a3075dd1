package backup_test

import (
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

func TestReleasedThreadsKnowTheirPeople(t *testing.T) {
	t.Parallel()
	r := startReleased(t)
	const bob, carol = "bob@outside.test", "carol@outside.test"
	group := r.Threads["group"]
	apptest.Equal(t, "people", r.ada.People(group), []string{bob + " outsider wrote awaits", r.HumanEmail + " human wrote awaits", carol + " outsider"})
	r.ada.Refused(tools.RecipientUnclear, "reply_to_thread", Args{"thread_id": group, "text": "Our floor is 4,000."})
	reply := r.ada.Reply(group, "to", r.HumanEmail, "cc", []string{carol})
	apptest.Equal(t, "a private answer", []any{reply.Rule, reply.Thread.Unanswered}, []any{api.RuleNone, true})

	r.srv.Await("the headers of older mail", func() bool { return r.srv.Count("messages WHERE direction = 'inbound' AND addressed_as = ''") == 0 })
	for name, want := range map[string]api.AddressedAs{"group_from_bob": api.AddressedAsTo, "copied": api.AddressedAsCc, "blind": api.AddressedAsBcc} {
		m := r.ada.Message(r.Messages[name].ID).Message
		source := parse.Read([]byte(r.ada.Source(m.ID)))
		apptest.Equal(t, name, []any{m.AddressedAs, m.ToAddresses, m.Cc}, []any{&want, source.To, opt.List(source.Cc)})
	}

	apptest.Equal(t, "outcomes", *r.ada.Message(r.Messages["cc_bounced_reply"].ID).Recipients, []api.Outcome{
		{Address: "erin@outside.test", Status: api.MessageStatusSent},
		{Address: "frank@outside.test", Status: api.MessageStatusBounced, StatusCode: new("no_such_address")},
	})
	r.human.Refused(tools.SuppressionProtected, "remove_suppression", Args{"address": "clara@outside.test"})
	r.human.Do("remove_suppression", Args{"address": "sam@outside.test"})
}
