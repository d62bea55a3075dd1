package backup_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/service/backup"
	"github.com/facteur-mail/facteur/internal/service/operator"
)

// frozenServer holds one of everything that can wait.
type frozenServer struct {
	*apptest.Server
	ada           apptest.Agent
	queued, draft api.Message
	campaign      apptest.Campaign
	posts         *atomic.Int64
}

func startFrozen(t *testing.T) frozenServer {
	t.Helper()
	f := frozenServer{posts: new(atomic.Int64)}
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { f.posts.Add(1) }))
	t.Cleanup(endpoint.Close)
	former := apptest.Start(t, "PACING=off", "WEBHOOK_ALLOW=127.0.0.1/32")
	f.ada = former.Init("ada")
	closing := former.Init("zoe")
	f.ada.Human().Do("set_webhook", Args{"url": endpoint.URL})
	f.ada.Human().Do("update_settings", Args{"postal_address": "1 Main Street"})
	f.queued, f.draft = f.ada.Send("queued@outside.test", "send_after", "2027-01-05").Message, f.ada.Draft("drafted@outside.test")
	f.campaign = f.ada.Campaign(f.ada.Audience("member@outside.test"), apptest.Steps(1)).Start()
	former.Settle()
	console := former.Console()
	former.Stop()

	former.Must(console.Operator.Close(t.Context(), closing.Space, time.Hour)) // which queues a notice
	former.Must(backup.FreezeQueue(t.Context(), console.DB.Pool, console.DB.Now()))
	f.posts.Store(0)
	f.Server = former.Node()
	f.ada.Client = f.ada.On(f.Server)
	f.campaign = f.campaign.As(f.ada)
	return f
}

// idle lets time pass until each job that is due has been put off. Settle would wait for the mail.
func (f frozenServer) idle(d time.Duration) {
	f.Clock.Jump(d)
	f.Must(f.Jobs.RunChores(f.T.Context()))
	f.DB.Hub.WakeAll()
	f.Await("jobs to be put off", func() bool {
		return f.Count("webhook_deliveries WHERE status = 'pending'") > 0 && f.Count("river_job WHERE kind <> 'chore' AND state IN ('available', 'running')") == 0
	})
}

func (f frozenServer) release() {
	f.Must(f.Operator().Release(f.T.Context()))
	f.Advance(time.Minute)
}

func (f frozenServer) copies(addresses ...string) (counts []int) {
	for _, to := range addresses {
		counts = append(counts, len(f.MailTo(to)))
	}
	return counts
}

// exported leaves out the fields that a test cannot set.
func exported(q operator.FrozenQueue) operator.FrozenQueue {
	return operator.FrozenQueue{Since: q.Since, Oldest: q.Oldest, Messages: q.Messages, Campaigns: q.Campaigns, Notices: q.Notices, Webhooks: q.Webhooks, Closings: q.Closings}
}

func TestAFrozenServerTakesMailInAndLetsNothingOutUntilItsRelease(t *testing.T) {
	t.Parallel()
	f := startFrozen(t)
	before := len(f.Relay.Messages())
	f.ada.ReceiveFile("figures")
	f.ada.Send("new@outside.test")
	f.idle(2 * clock.Day)
	frozen, err := f.Operator().Frozen(t.Context())
	f.Must(err)
	apptest.Equal(t, "frozen", exported(frozen), operator.FrozenQueue{Since: frozen.Since, Oldest: frozen.Oldest, Messages: 1, Campaigns: 1, Notices: 1, Webhooks: 1, Closings: 1})
	apptest.Equal(t, "mail and posts that left", []int{len(f.Relay.Messages()) - before, int(f.posts.Load())}, []int{0, 0})
	apptest.Equal(t, "spaces being erased", f.Count("spaces WHERE erasing"), 0)
	apptest.Contains(t, "log", f.Log(), "the queue is held", "admin queue release")

	f.release()
	apptest.Equal(t, "copies", f.copies("queued@outside.test", "new@outside.test", "member@outside.test"), []int{1, 1, 1})
	apptest.Equal(t, "posts were made, and spaces left", []any{f.posts.Load() > 0, f.Count("spaces")}, []any{true, 1})
}

func TestDroppingGivesUpOnlyWhatMayHaveLeft(t *testing.T) {
	t.Parallel()
	f := startFrozen(t)
	f.ada.Send("new@outside.test")
	dropped, err := f.Operator().DropFrozen(t.Context())
	f.Must(err)
	apptest.Equal(t, "dropped", exported(dropped), operator.FrozenQueue{Since: dropped.Since, Messages: 1, Campaigns: 1, Notices: 1})
	f.release()
	f.Advance(2 * clock.Day)
	apptest.Equal(t, "copies", f.copies("queued@outside.test", "member@outside.test", "zoe.human@home.test", "new@outside.test"), []int{0, 0, 0, 1})
	given := f.ada.Message(f.queued.ID).Message
	apptest.Equal(t, "the dropped message", []any{given.Status, *given.StatusCode}, []any{api.MessageStatusCancelled, "dropped_after_restore"})
	apptest.Equal(t, "the draft", f.ada.Message(f.draft.ID).Message.Status, api.MessageStatusDraft)
	apptest.Equal(t, "the campaign", f.campaign.Now().Campaign.Status, api.CampaignStatusPaused)
	_, err = f.Operator().DropFrozen(t.Context())
	apptest.Contains(t, "dropping a queue that runs", err.Error(), "not held")
}

func TestDroppedMailOfWhichACopyMayHaveLeftIsNotCalledCancelled(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Human().Do("update_settings", Args{"allow_first_message_extras": true})
	srv.Relay.Refuse("copy@outside.test", 451, "Later")
	partly := ada.Send("main@outside.test", "cc", []string{"copy@outside.test"}).Message
	srv.Settle()
	srv.Relay.HangUpAfterDot(10)
	unknown := ada.Send("unknown@outside.test").Message
	srv.Settle()
	console := srv.Console()
	srv.Stop()
	srv.Must(backup.FreezeQueue(t.Context(), console.DB.Pool, console.DB.Now()))
	_, err := console.Operator.DropFrozen(t.Context())
	srv.Must(err)

	node := srv.Node()
	ada.Client = ada.On(node)
	apptest.Equal(t, "statuses", []api.MessageStatus{ada.Message(partly.ID).Message.Status, ada.Message(unknown.ID).Message.Status},
		[]api.MessageStatus{api.MessageStatusSent, api.MessageStatusFailed})
	apptest.Equal(t, "still waiting", node.Count("outbox WHERE pending <> '{}'"), 0)
}
