package domain_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

func onlyDomain(agent apptest.Agent) api.Domain {
	return apptest.Call[api.ListDomains200JSONResponse](agent, "list_domains", Args{}).Items[0]
}

func TestALostRecordHoldsMailUntilItIsBack(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.OwnDomain("shop.test")
	sales := ada.NewInbox("sales")
	waiting := sales.Send("bob@example.net", "send_after", srv.Clock.Now().Add(25*time.Hour).Format(time.RFC3339)).Message

	srv.DNS.Remove("shop.test", "MX")
	srv.Advance(23 * time.Hour)
	apptest.Equal(t, "before the daily check", onlyDomain(ada).Status, api.DomainStatusVerified)
	srv.Advance(time.Hour)
	apptest.Equal(t, "after it", onlyDomain(ada).Status, api.DomainStatusSuspended)
	apptest.Contains(t, "the human's notice", srv.LastTo(ada.HumanEmail).Text, "shop.test", "mx")
	ada.Refused(tools.DomainSuspended, "create_inbox", Args{"username": "more", "display_name": "More", "domain": "shop.test"})

	srv.Advance(2 * time.Hour)
	apptest.Equal(t, "sent while suspended", len(srv.MailTo("bob@example.net")), 0)
	apptest.Equal(t, "why it waits", ada.Message(waiting.ID).Waiting.Reason, api.RuleDomainSuspended)
	apptest.Equal(t, "notices", len(srv.MailTo(ada.HumanEmail)), 1)

	srv.DNS.Add("shop.test. MX 10 facteur.mail.test.")
	srv.Advance(time.Hour)
	apptest.Equal(t, "after the hourly check", onlyDomain(ada).Status, api.DomainStatusVerified)
	apptest.Equal(t, "the held message", ada.SettledStatus(waiting.ID), api.MessageStatusSent)
}

func TestADNSFailureNeverSuspends(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	verified := ada.OwnDomain("shop.test")
	srv.DNS.SetFailing(true)
	ada.Refused(tools.DnsUnavailable, "verify_domain", named("shop.test"))
	srv.Advance(clock.Day)
	apptest.Equal(t, "with the resolver down", onlyDomain(ada), verified)

	srv.DNS.SetFailing(false)
	srv.DNS.Break("_dmarc.shop.test")
	srv.Advance(time.Hour)
	retried := onlyDomain(ada)
	if retried.Status != api.DomainStatusVerified || fmt.Sprint(retried.LastCheckedAt) == fmt.Sprint(verified.LastCheckedAt) {
		t.Errorf("an hour later, with only the optional record failing: %+v", retried)
	}
	srv.DNS.Break("_facteur.shop.test")
	srv.Advance(clock.Day)
	apptest.Equal(t, "with one required look-up failing", onlyDomain(ada), retried)
}
