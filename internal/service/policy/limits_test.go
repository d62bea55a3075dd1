package policy_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

type Args = apptest.Args

const joe = "joe@home.test"

func TestMain(m *testing.M) { apptest.Main(m) }

// paris reads a time such as "2027-01-04T10:00" in the zone that a space starts with.
func paris(srv *apptest.Server, typed string) time.Time {
	srv.T.Helper()
	zone, err := clock.Zone("Europe/Paris")
	srv.Must(err)
	at, err := clock.Parse(typed, zone)
	srv.Must(err)
	return at
}

func TestAFullBacklogRefusesColdMailButNotAnswers(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=careful,warmup=2,backlog=2")
	srv.Vouch("proven.test")
	ada := srv.Init("ada")
	draft := ada.Draft("bob@outside.test")
	outcomes := apptest.AtOnce(10, func(n int) apptest.Answer {
		return ada.Try("send_email", ada.Letter(apptest.Numbered(n), "send_after", "2027-02-01"))
	})
	apptest.Equal(t, "outcomes", outcomes, map[tools.Code]int{"": 3, tools.QueueFull: 7})
	ada.Do("cancel_message", Args{"message_id": draft.ID})
	ada.Draft("carl@outside.test")

	ada.Refused(tools.QueueFull, "send_email", ada.Letter("dan@outside.test"))
	ada.Reply(ada.HearFrom("eve@proven.test").ThreadID)
	ada.Send(ada.HumanEmail)
	ada.NewInbox("grace").Send("dan@outside.test")
}

func TestAKeysDailyCapSpansItsInboxesAndEndsAtMidnight(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	boxes := []apptest.Agent{ada, ada.NewInbox("grace"), ada.NewInbox("linus")}
	bot := srv.Client(apptest.Call[api.IssuedKey](ada.Human(), "create_key", Args{"name": "bot", "daily_cap": 4}).APIKey)
	first := ada.Letter("bob@outside.test", "idempotency_key", "first", "requires_approval", true)
	bot.Do("send_email", first)

	outcomes := apptest.AtOnce(15, func(n int) apptest.Answer { return bot.Try("send_email", boxes[n%3].Letter(apptest.Numbered(n))) })
	apptest.Equal(t, "outcomes", outcomes, map[tools.Code]int{"": 3, tools.KeyDailyCap: 12})
	apptest.Equal(t, "a replay passes", apptest.Call[api.SendResult](bot, "send_email", first).Replayed, true)
	ada.Send("carl@outside.test")

	srv.AdvanceTo(paris(srv, "2027-01-04T23:55"))
	apptest.Contains(t, "hint", bot.Refused(tools.KeyDailyCap, "send_email", ada.Letter("dan@outside.test")).Hint, "2027-01-05T00:00:00+01:00")
	srv.Advance(5 * time.Minute)
	bot.Do("send_email", ada.Letter("dan@outside.test"))
}

func TestTheTrialAllowsThreeThenFiveThenTenNewPeople(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.SignUp("ada")
	boxes := []apptest.Agent{ada, ada.NewInbox("grace")}
	srv.Advance(8 * clock.Day) // the trial starts with the first cold message
	written := 0
	for _, stage := range []struct {
		more, total int
		lasts       time.Duration
	}{{3, 3, time.Hour}, {2, 5, 23 * time.Hour}, {5, 10, 6 * clock.Day}} {
		outcomes := apptest.AtOnce(8, func(n int) apptest.Answer {
			return ada.Try("send_email", boxes[n%2].Letter(apptest.Numbered(written+n)))
		})
		apptest.Equal(t, "outcomes", outcomes, map[tools.Code]int{"": stage.more, tools.TrialLimit: 8 - stage.more})
		trial := apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).Trial
		apptest.Equal(t, "used and limit", []int{trial.Used, trial.Limit}, []int{stage.total, stage.total})
		ada.Reply(ada.Threads()[0].ID) // someone already counted
		written += 8
		srv.Advance(stage.lasts)
	}
	apptest.Equal(t, "trial after a week", apptest.Call[api.InboxStatusResult](ada, "inbox_status", Args{}).Trial, nil)
	ada.Send(apptest.Numbered(written))
}

func TestAnInboxWritesFirstToSomeoneOnceInThirtyDays(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	ada.Do("cancel_message", Args{"message_id": ada.Draft("bob@outside.test").ID})
	outcomes := apptest.AtOnce(8, func(int) apptest.Answer { return ada.Try("send_email", ada.Letter("bob@outside.test")) })
	apptest.Equal(t, "outcomes", outcomes, map[tools.Code]int{"": 1, tools.DuplicateRecipient: 7})
	thread := ada.Threads()[0].ID
	for _, same := range []string{"BOB@Outside.test", "bob+offer@outside.test"} {
		apptest.Contains(t, "hint", ada.Refused(tools.DuplicateRecipient, "send_email", ada.Letter(same)).Hint, thread.String())
	}
	ada.Reply(thread)
	ada.NewInbox("grace").Send("bob@outside.test")

	srv.Advance(30*clock.Day - time.Hour)
	ada.Refused(tools.DuplicateRecipient, "send_email", ada.Letter("bob@outside.test"))
	srv.Advance(time.Hour)
	ada.Send("bob@outside.test")
}

func TestATestGoesOnlyToTheHumanOrAnotherInbox(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	grace := ada.NewInbox("grace")
	for _, to := range []string{"bob@outside.test", ada.Inbox.Address, srv.Init("eve").Inbox.Address} {
		ada.Refused(tools.TestRecipientNotAllowed, "send_email", ada.Letter(to, "test", true))
	}
	for range 2 {
		ada.Send(grace.Inbox.Address, "test", true)
		ada.Send(ada.HumanEmail, "test", true, "text", secret.Random()+" {{unsubscribe_url}}")
	}
	apptest.Equal(t, "tests to the human", len(srv.MailTo(ada.HumanEmail)), 2)
	apptest.Equal(t, "tests to the inbox", len(grace.Threads("inbox_id", grace.Inbox.ID)), 2)

	page := srv.Client("").Fetch(http.MethodPost, srv.LastTo(ada.HumanEmail).Links[0].URL, apptest.OneClick)
	apptest.Contains(t, "page", string(page.Body), "This was a test")
	apptest.Equal(t, "blocks", ada.Blocks(), nil)
}

func TestCopiesGoOnlyToParticipantsAndTheSpaceInAConversation(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	thread := ada.Send("bob@outside.test").Thread.ID
	copying := func(cc ...string) Args { return Args{"thread_id": thread, "text": "See below.", "cc": cc} }
	ada.Refused(tools.CcNotAllowed, "reply_to_thread", copying(ada.HumanEmail))

	srv.Answer("bob@outside.test", "I add Carl.")
	joining := apptest.Answering(srv.LastTo("bob@outside.test"), "Carl here.")
	joining.From, joining.Headers = "carl@outside.test", append(joining.Headers, "Cc: dan@outside.test")
	srv.Receive(joining)
	copying = func(cc ...string) Args {
		return Args{"thread_id": thread, "to": "bob@outside.test", "text": "See below.", "cc": cc}
	}
	apptest.Contains(t, "message", ada.Refused(tools.CcNotAllowed, "reply_to_thread", copying("carl@outside.test", "dan@outside.test")).Message, "dan@")

	ada.Do("reply_to_thread", copying("carl@outside.test", ada.HumanEmail))
	apptest.Equal(t, "Cc", srv.LastTo("carl@outside.test").Cc, []string{"carl@outside.test", ada.HumanEmail})

	ada.Reply(thread, "cc", []string{"carl@outside.test"}, "send_after", "2027-01-04T11:00")
	ada.Do("add_suppression", Args{"address": "carl@outside.test"})
	ada.Refused(tools.RecipientSuppressed, "reply_to_thread", copying("carl@outside.test"))
	srv.Advance(time.Hour)
	apptest.Equal(t, "mail to Bob and to Carl", []int{len(srv.MailTo("bob@outside.test")), len(srv.MailTo("carl@outside.test"))}, []int{3, 1})
}

func TestSecretsAndUnfilledTemplatesNeverLeave(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	draft := ada.Draft("bob@outside.test")
	for _, c := range []struct {
		code         tools.Code
		param, value string
	}{
		{tools.SecretInMessage, "text", "My key is " + ada.Key},
		{tools.SecretInMessage, "subject", ada.Key},
		{tools.SecretInMessage, "html", "<p>" + ada.Key + "</p>"},
		{tools.UnresolvedPlaceholder, "text", "Dear {{ first_name }}, {{unsubscribe_url}}"},
		{tools.UnresolvedPlaceholder, "html", "<p>{{company}}</p>"},
		{tools.UnresolvedPlaceholder, "subject", "{{unsubscribe_url}}"},
		{tools.InvalidArgument, "text", " \n"},
		{tools.InvalidArgument, "subject", "Hello\r\nBcc: eve@outside.test"},
	} {
		ada.Refused(c.code, "send_email", ada.Letter("carl@outside.test", c.param, c.value))
		ada.Refused(c.code, "reply_to_thread", Args{"thread_id": draft.ThreadID, "text": "Hello.", c.param: c.value})
		ada.Refused(c.code, "update_draft", Args{"message_id": draft.ID, c.param: c.value})
	}
	apptest.Equal(t, "revision", ada.Message(draft.ID).Message.Revision, draft.Revision)
}

func TestAnAliasSharesItsInboxsPacingAndMail(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, alias := srv.Init("ada"), "lovelace@"+apptest.Domain
	ada.Refused(tools.InvalidArgument, "send_email", ada.Letter("bob@outside.test", "from_address", alias))
	ada.Do("update_inbox", Args{"inbox_id": ada.Inbox.ID, "display_name": "Ada", "aliases": []string{alias}})
	thread := ada.Send("bob@outside.test", "from_address", alias).Thread.ID
	apptest.Equal(t, "rule of the next", ada.Send("carl@outside.test").Rule, api.RuleSpacing)
	srv.Answer("bob@outside.test", "Who is this?")
	apptest.Equal(t, "the answer is from", ada.Reply(thread).Message.From, alias)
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
		guests := []string{apptest.Numbered(1), apptest.Numbered(2), apptest.Numbered(3), apptest.Numbered(4), apptest.Numbered(5)}
		thread := ada.HearFrom(guests[0], "Cc: "+strings.Join(guests[1:], ", ")).ThreadID
		ada.HearFrom("eve@unproven.test", "Cc: victim@outside.test")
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
