package operator_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/erasure"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestOnlyTheOperatorSetsAndClosesAManagedSpace(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	corp, console := srv.Managed("corp").Human(), srv.Console()
	apptest.Equal(t, "creator", corp.Journal(Args{})[2].Kind+" by "+corp.Journal(Args{})[2].Actor.Name, "space.created by operator")
	corp.Refused(tools.SpaceManaged, "update_settings", Args{"require_approval": true})

	_, err := console.Call(t.Context(), corp.Space, "update_settings", []byte(`{"require_approval": true}`))
	srv.Must(err)
	apptest.Equal(t, "journal", corp.LastAct(), "space.settings_changed by operator")
	apptest.Equal(t, "rule", corp.Send("bob@outside.test").Rule, api.RuleApprovalRequired)

	apptest.Contains(t, "a negative delay", fmt.Sprint(console.Operator.Close(t.Context(), corp.Space, -erasure.Grace)), "negative")
	srv.Must(console.Operator.Close(t.Context(), corp.Space, erasure.Grace))
	apptest.Equal(t, "journal", corp.LastAct(), "space.closing_scheduled by operator")
	corp.Refused(tools.SpaceManaged, "close_space", Args{"cancel": true})
	srv.Must(console.Operator.Keep(t.Context(), corp.Space))
	apptest.Equal(t, "journal", corp.LastAct(), "space.closing_cancelled by operator")
	srv.Advance(erasure.Grace)
	apptest.Equal(t, "notices", []int{len(corp.Told("will be erased")), len(corp.Told("stays open"))}, []int{1, 1})

	srv.Must(console.Operator.Close(t.Context(), corp.Space, 0))
	srv.Advance(0)
	corp.Refused(tools.Unauthorized, "get_settings", Args{})
	apptest.Contains(t, "an erased space", fmt.Sprint(console.Operator.Keep(t.Context(), corp.Space)), "there is no space")
}

func TestAnInvitationOpensSignUpUntilItIsWithdrawn(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "SIGNUPS=invite")
	op, stranger := srv.Operator(), srv.Client("")
	stranger.Refused(tools.InvitationRequired, "sign_up", Args{"username": "ada", "human_email": "ada.human@home.test"})
	srv.Must(op.Invite(t.Context(), "ada.human@home.test", false))
	ada := srv.SignUp("ada")
	srv.Must(op.Invite(t.Context(), ada.HumanEmail, true))
	stranger.Refused(tools.InvitationRequired, "sign_up", Args{"username": "ada2", "human_email": ada.HumanEmail})
	apptest.Equal(t, "an inbox is refused", refusal.Is(op.Invite(t.Context(), ada.Inbox.Address, false), tools.HumanEmailNotAllowed), true)
}

func TestANewHumanVoidsTheCodesOfTheFormer(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	op, former := srv.Operator(), srv.Init("ada").Human()
	code := former.ClosingCode()
	apptest.Equal(t, "an inbox is refused", refusal.Is(op.SetHuman(t.Context(), former.Space, former.Inbox.Address), tools.HumanEmailNotAllowed), true)

	heir := former
	heir.HumanEmail = "heir@home.test"
	srv.Must(op.SetHuman(t.Context(), former.Space, heir.HumanEmail))
	apptest.Equal(t, "journal", former.LastAct(), "space.human_changed by operator")
	apptest.Equal(t, "notices", []int{len(former.Told("new human")), len(heir.Told("new human"))}, []int{1, 1})
	former.Refused(tools.NoPendingCode, "close_space", code)
	former.Refused(tools.TestRecipientNotAllowed, "send_email", former.Letter(former.HumanEmail, "test", true))
	heir.Send(heir.HumanEmail, "test", true)
}

func TestTheOperatorsPacingAppliesToOneSpaceAndItsQueue(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	op, ada, neighbour := srv.Operator(), srv.Init("ada"), srv.Init("eve")
	ada.Send("bob@outside.test")
	ada.Send("carl@outside.test")
	apptest.Equal(t, "mail within the spacing", len(srv.MailTo("carl@outside.test")), 0)
	for _, bad := range []string{"fast", "warmup=20/10", "spacing=-1", "trial=1/2"} {
		apptest.Contains(t, "error", fmt.Sprint(op.SetPacing(t.Context(), ada.Space, bad)), bad)
	}

	srv.Must(op.SetPacing(t.Context(), ada.Space, "warmup=50/100,spacing=0"))
	srv.LastTo("carl@outside.test")
	entries := ada.Journal(Args{})
	entry := entries[slices.Index(apptest.Kinds(entries), "space.pacing_changed")]
	apptest.Equal(t, "journal", []string{entry.Actor.Name, *entry.Detail}, []string{"operator", "warmup=50/100,spacing=0"})
	apptest.Equal(t, "notices", len(ada.Told("sending limits")), 1)
	apptest.Equal(t, "daily_max of each", []int{ada.Settings().Limits.DailyMax, neighbour.Settings().Limits.DailyMax}, []int{100, 20})
	srv.Must(op.SetPacing(t.Context(), ada.Space, ""))
	apptest.Equal(t, "limits once reset", ada.Settings().Limits, neighbour.Settings().Limits)
}

func TestASuspendedInboxHoldsItsMailUntilTheOperatorReviewsIt(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	op, human := srv.Operator(), srv.Init("ada").Human()
	box := Args{"inbox_id": human.Inbox.ID}
	queued, draft := human.Send("bob@outside.test", "send_after", "2027-01-04T11:00"), human.Draft("carl@outside.test")
	human.Refused(tools.InboxNotSuspended, "request_inbox_review", box)
	apptest.Contains(t, "an unknown inbox", fmt.Sprint(op.Suspend(t.Context(), "nobody@"+apptest.Domain, "Spam.")), "there is no inbox")
	apptest.Contains(t, "no reason", fmt.Sprint(op.Suspend(t.Context(), human.Inbox.Address, " ")), "reason")

	srv.Must(op.Suspend(t.Context(), human.Inbox.Address, "Bought a list."))
	apptest.Equal(t, "journal", human.LastAct(), "inbox.suspended by operator")
	apptest.Contains(t, "refusal", human.Refused(tools.InboxSuspended, "send_email", human.Letter("dan@outside.test")).Message, "Bought a list.")
	human.Refused(tools.InboxSuspended, "approve_message", Args{"message_id": draft.ID})
	human.Refused(tools.InboxSuspended, "delete_inbox", Args{"inbox_id": human.Inbox.ID, "confirm": true})
	apptest.Equal(t, "in the report", len(apptest.Call[api.ActivityReport](human, "activity_report", Args{}).Pending.SuspendedInboxes), 1)

	first := apptest.Call[api.RequestInboxReviewResult](human, "request_inbox_review", Args{"inbox_id": human.Inbox.ID, "note": "Cleaned."})
	srv.Advance(2 * time.Hour)
	again := apptest.Call[api.RequestInboxReviewResult](human, "request_inbox_review", box)
	apptest.Equal(t, "already requested", []bool{first.AlreadyRequested, again.AlreadyRequested}, []bool{false, true})
	apptest.Equal(t, "date", again.RequestedAt, first.RequestedAt)
	reviews, err := srv.DB.InboxListReviews(t.Context())
	srv.Must(err)
	apptest.Equal(t, "the operator's list", reviews[0].ReviewNote, "Cleaned.")
	apptest.Equal(t, "why it waits", human.Message(queued.Message.ID).Waiting.Reason, api.RuleSuspended)

	srv.Must(op.Reinstate(t.Context(), human.Inbox.ID.String()))
	srv.LastTo("bob@outside.test")
	entries := human.Journal(box)
	apptest.Equal(t, "journal", entries[slices.Index(apptest.Kinds(entries), "inbox.reinstated")].Actor.Name, "operator")
	apptest.Equal(t, "notices", []int{len(human.Told("is suspended")), len(human.Told("can send again"))}, []int{1, 1})
	apptest.Equal(t, "a repeat is refused", refusal.Is(op.Reinstate(t.Context(), human.Inbox.Address), tools.InboxNotSuspended), true)
}

func TestOnlyTheOperatorLiftsAClick(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	human := srv.Init("ada").Human()
	human.Send("bob@outside.test")
	srv.Receive(apptest.Answering(srv.LastTo("bob@outside.test"), "STOP"))
	srv.ClickUnsubscribe(srv.LastTo("bob@outside.test"))
	human.Do("add_suppression", Args{"address": "bob@outside.test"})
	human.Refused(tools.SuppressionProtected, "remove_suppression", Args{"address": "bob@outside.test"})

	srv.Must(srv.Operator().Unblock(t.Context(), human.Space, "Bob@outside.test"))
	apptest.Equal(t, "journal", human.LastAct(), "suppression.removed by operator")
	human.Send("bob@outside.test")
	apptest.Equal(t, "mail", len(srv.MailTo("bob@outside.test")), 2)
}
