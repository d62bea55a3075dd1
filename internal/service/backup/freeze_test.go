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

// heldServer holds one of everything that can wait.
type heldServer struct {
	*apptest.Server
	ada           apptest.Agent
	queued, draft api.Message
	campaign      apptest.Campaign
	posts         *atomic.Int64
}

func startHeld(t *testing.T) heldServer {
	t.Helper()
	h := heldServer{posts: new(atomic.Int64)}
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { h.posts.Add(1) }))
	t.Cleanup(endpoint.Close)
	former := apptest.Start(t, "PACING=off", "WEBHOOK_ALLOW=127.0.0.1/32")
	h.ada = former.Init("ada")
	closing := former.Init("zoe")
	h.ada.Human().Do("set_webhook", Args{"url": endpoint.URL})
	h.ada.Human().Do("update_settings", Args{"postal_address": "1 Main Street"})
	h.queued, h.draft = h.ada.Send("queued@outside.test", "send_after", "2027-01-05").Message, h.ada.Draft("drafted@outside.test")
	h.campaign = h.ada.Campaign(h.ada.Audience("member@outside.test"), apptest.Steps(1)).Start()
	former.Settle()
	console := former.Console()
	former.Stop()

	former.Must(console.Operator.Close(t.Context(), closing.Space, time.Hour)) // which queues a notice
	former.Must(backup.FreezeQueue(t.Context(), console.DB.Pool, console.DB.Now()))
	h.posts.Store(0)
	h.Server = former.Node()
	h.ada.Client = h.ada.On(h.Server)
	h.campaign = h.campaign.As(h.ada)
	return h
}

// idle lets time pass until each job that is due has been put off. Settle would wait for the mail.
func (h heldServer) idle(d time.Duration) {
	h.Clock.Jump(d)
	h.Must(h.Jobs.RunChores(h.T.Context()))
	h.DB.Hub.WakeAll()
	h.Await("jobs to be put off", func() bool {
		return h.Count("webhook_deliveries WHERE status = 'pending'") > 0 && h.Count("river_job WHERE kind <> 'chore' AND state IN ('available', 'running')") == 0
	})
}

func (h heldServer) release() {
	h.Must(h.Operator().Release(h.T.Context()))
	h.Advance(time.Minute)
}

func (h heldServer) copies(addresses ...string) (counts []int) {
	for _, to := range addresses {
		counts = append(counts, len(h.MailTo(to)))
	}
	return counts
}

func TestAHeldServerTakesMailInAndLetsNothingOutUntilItsRelease(t *testing.T) {
	t.Parallel()
	h := startHeld(t)
	before := len(h.Relay.Messages())
	h.ada.ReceiveFile("figures")
	h.ada.Send("new@outside.test")
	h.idle(2 * clock.Day)
	held, err := h.Operator().Frozen(t.Context())
	h.Must(err)
	apptest.Equal(t, "held", held, operator.FrozenQueue{Since: held.Since, Oldest: held.Oldest, Messages: 1, Campaigns: 1, Notices: 1, Webhooks: 1, Closings: 1})
	apptest.Equal(t, "mail and posts that left", []int{len(h.Relay.Messages()) - before, int(h.posts.Load())}, []int{0, 0})
	apptest.Equal(t, "spaces being erased", h.Count("spaces WHERE erasing"), 0)
	apptest.Contains(t, "log", h.Log(), "the queue is held", "admin queue release")

	h.release()
	apptest.Equal(t, "copies", h.copies("queued@outside.test", "new@outside.test", "member@outside.test"), []int{1, 1, 1})
	apptest.Equal(t, "posts were made, and spaces left", []any{h.posts.Load() > 0, h.Count("spaces")}, []any{true, 1})
}

func TestDroppingGivesUpOnlyWhatMayHaveLeft(t *testing.T) {
	t.Parallel()
	h := startHeld(t)
	h.ada.Send("new@outside.test")
	dropped, err := h.Operator().DropFrozen(t.Context())
	h.Must(err)
	apptest.Equal(t, "dropped", dropped, operator.FrozenQueue{Since: dropped.Since, Messages: 1, Campaigns: 1, Notices: 1})
	h.release()
	h.Advance(2 * clock.Day)
	apptest.Equal(t, "copies", h.copies("queued@outside.test", "member@outside.test", "zoe.human@home.test", "new@outside.test"), []int{0, 0, 0, 1})
	given := h.ada.Message(h.queued.ID).Message
	apptest.Equal(t, "the dropped message", []any{given.Status, *given.StatusCode}, []any{api.MessageStatusCancelled, "dropped_after_restore"})
	apptest.Equal(t, "the draft", h.ada.Message(h.draft.ID).Message.Status, api.MessageStatusDraft)
	apptest.Equal(t, "the campaign", h.campaign.Now().Campaign.Status, api.CampaignStatusPaused)
	_, err = h.Operator().DropFrozen(t.Context())
	apptest.Contains(t, "dropping a queue that runs", err.Error(), "not held")
}

func TestDroppedMailOfWhichACopyMayHaveLeftIsNotCalledCancelled(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada := srv.Init("ada")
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
