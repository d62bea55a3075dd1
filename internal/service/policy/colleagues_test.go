package policy_test

import (
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const joe = "joe@home.test" // at the domain of the tests' humans

func colleagues(agent apptest.Agent) []string {
	agent.Server.T.Helper()
	return apptest.Call[api.Settings](agent, "get_settings", Args{}).Colleagues
}

func TestMailToAColleagueIsNeverCold(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		srv.AdvanceTo(paris(srv, "2027-01-09T23:00")) // a Saturday night
		for range 2 {
			ticket := ada.ReceiveFile("a ticket " + secret.Random())
			forward := apptest.Call[api.SendResult](ada, "forward_message", Args{"message_id": ticket.ID, "to": joe})
			left := srv.LastTo(joe)
			apptest.Equal(t, "forward", []any{forward.Rule, len(left.Attachments), left.Header.Get("List-Unsubscribe")}, []any{api.RuleNone, 1, ""})
			apptest.Lacks(t, "text", left.Text, "STOP")
		}
		apptest.Equal(t, "forwards", len(srv.MailTo(joe)), 2)

		ada.Refused(tools.CcNotAllowed, "send_email", ada.Letter(joe, "cc", []string{"bob@outside.test"}))
		copied := ada.Send(joe, "also_to", []string{"kim@home.test"}, "cc", []string{ada.HumanEmail}).Message
		apptest.Equal(t, "copies", srv.Reached(copied), []string{ada.HumanEmail, joe, "kim@home.test"})
		apptest.Equal(t, "a fifth answer", ada.Send(joe).Rule, api.RuleAnswerCap)
		apptest.Equal(t, "a subdomain is someone else", ada.Send("kim@shop.home.test").Rule, api.RuleWindow)

		ada.Send(ada.HumanEmail)
		apptest.Equal(t, "the human's header", srv.LastTo(ada.HumanEmail).Header.Get("List-Unsubscribe"), "")
	}, "PACING=careful,answers=4")
}

func TestInvitationsToParticipantsAndColleaguesLeaveAtOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		guests := []string{numbered(1), numbered(2), numbered(3), numbered(4), numbered(5)}
		thread := hearFrom(ada, guests[0], "Cc: "+strings.Join(guests[1:], ", "))
		hearFrom(ada, "eve@unproven.test", "Cc: victim@outside.test")
		guests = append(guests, joe, "kim@home.test")
		event := Args{"inbox_id": ada.Inbox.ID, "summary": "Kick-off", "start": "2027-01-06T14:00", "attendees": guests}
		event["uid"] = apptest.Call[api.CalendarChange](ada, "save_calendar_event", event).Event.UID
		event["start"] = "2027-01-06T15:00"
		ada.Do("save_calendar_event", event)
		for _, guest := range guests {
			apptest.Equal(t, "mails to "+guest, len(srv.MailTo(guest)), 2)
			apptest.Lacks(t, "text", srv.LastTo(guest).Text, "STOP")
		}
		apptest.Equal(t, "a plain reply", ada.Reply(thread).Message.To, guests[0])

		ada.Do("save_calendar_event", Args{"inbox_id": ada.Inbox.ID, "summary": "Pitch", "start": "2027-01-07T14:00", "attendees": []string{"victim@outside.test"}})
		apptest.Contains(t, "to someone whom only an unproven message names", srv.LastTo("victim@outside.test").Text, "STOP")
	})
}

func TestWhoMayBeListedAsAColleague(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		listing := func(entries ...string) Args { return Args{"colleagues": opt.List(entries)} }
		human := ada.Human()
		apptest.Equal(t, "after admin init", colleagues(human), []string{"home.test"})
		ada.Refused(tools.Forbidden, "update_settings", listing("outside.test"))
		human.Refused(tools.PublicMailDomain, "update_settings", listing("gmail.com"))
		human.Refused(tools.InvalidArgument, "update_settings", listing("not a domain"))
		human.Do("update_settings", listing("@Partner.test", "Sue@gmail.com", "partner.test"))
		apptest.Equal(t, "stored, and told", []any{colleagues(human), len(ada.Told("was loosened"))}, []any{[]string{"partner.test", "sue@gmail.com"}, 1})
		human.Do("update_settings", listing())
		apptest.Equal(t, "emptied", []any{colleagues(human), len(ada.Told("was loosened"))}, []any{[]string{}, 1})

		founded, err := srv.Operator().Found(t.Context(), space.Founding{Name: "sue", Origin: access.SelfHosted, Human: "sue@gmail.com"}, "sue")
		srv.Must(err)
		apptest.Equal(t, "at a public provider", colleagues(apptest.Agent{Client: srv.Client(founded.AgentKey)}), []string{})

		eve := srv.SignUp("eve").Human()
		eve.MCP = ada.MCP
		apptest.Equal(t, "after sign_up", colleagues(eve), []string{})
		eve.Do("add_domain", Args{"domain": "pending.test"})
		for _, party := range []string{"home.test", "bob@outside.test", "pending.test", "sue@gmail.com", "ada@" + apptest.Domain} {
			eve.Refused(tools.InvalidArgument, "update_settings", listing(party))
		}
		eve.OwnDomain("own.test")
		eve.Do("update_settings", listing(joe, "own.test"))
		eve.Do("remove_domain", Args{"domain": "own.test", "confirm": true})
		apptest.Equal(t, "once the domain is gone", colleagues(eve), []string{joe})
	})
}
