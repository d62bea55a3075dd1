package domain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

func TestInTheSandboxOnlyTestDomainsArePublished(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.Init("ada")
	ada.Refused(tools.DomainNotAllowed, "add_domain", named("sandbox.test"))
	for name, want := range map[string]api.DomainStatus{"shop.test": api.DomainStatusVerified, "shop.example": api.DomainStatusPending} {
		ada.Do("inspect_domain", named(name))
		ada.Do("add_domain", named(name))
		apptest.Equal(t, name, apptest.Call[api.Domain](ada, "verify_domain", named(name)).Status, want)
	}
	srv.Advance(clock.Day)
	sent := ada.NewInbox("sales").Send("reply@sandbox.test")
	srv.Settle()
	apptest.Equal(t, "from", sent.Message.From, "sales@shop.test")
	apptest.Equal(t, "thread", ada.Thread(sent.Thread.ID).Thread.Status, api.ThreadStatusReplied)
}

func TestTheSandboxBouncesComplainsAndSendsCodes(t *testing.T) {
	t.Parallel()
	srv := apptest.Sandbox(t)
	ada := srv.Init("ada")
	bounced := ada.Send("bounce@sandbox.test")
	apptest.Equal(t, "bounced message", ada.SettledStatus(bounced.Message.ID), api.MessageStatusBounced)
	ada.Send("complaint@sandbox.test")
	srv.Settle()
	apptest.Equal(t, "blocks", slices.Sorted(slices.Values(ada.Blocks())), []string{"bounce@sandbox.test hard_bounce", "complaint@sandbox.test complaint"})

	ada.Send("code@sandbox.test")
	srv.Settle()
	answer := ada.Latest()
	if codes := opt.Value(answer.Codes); len(codes) != 1 || !strings.Contains(answer.Text, codes[0]) {
		t.Errorf("codes %v in %q", codes, answer.Text)
	}
}
