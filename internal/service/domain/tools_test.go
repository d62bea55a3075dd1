package domain_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func named(domain string) Args { return Args{"domain": domain} }

func states(d api.Domain) (all []string) {
	for _, r := range d.Records {
		all = append(all, fmt.Sprint(r.Role, " ", opt.Value(r.State)))
	}
	return all
}

func recordOf(d api.Domain, role api.RecordRole) api.Record {
	return d.Records[slices.IndexFunc(d.Records, func(r api.Record) bool { return r.Role == role })]
}

func TestInspectingSuggestsASubdomainWhenMailGoesElsewhere(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	srv.DNS.Add("busy.test. MX 5 mx.provider.test.", `busy.test. TXT "v=spf1 -all"`, `busy.test. TXT "other"`,
		"mute.test. MX 0 .", "here.test. MX 10 facteur.mail.test.")
	apptest.Equal(t, "a busy domain", apptest.Call[api.Inspection](ada, "inspect_domain", named("Busy.test")), api.Inspection{
		Domain: "busy.test", CurrentMX: []api.MailExchanger{{Host: "mx.provider.test", Priority: 5}},
		CurrentSPF: []string{"v=spf1 -all"}, ReceivesElsewhere: true, SuggestedDomain: "agents.busy.test",
	})
	for name, want := range map[string]string{"new.test": "new.test", "mute.test": "mute.test", "here.test": "here.test", "home.test": "agents.home.test"} {
		apptest.Equal(t, name, apptest.Call[api.Inspection](ada, "inspect_domain", named(name)).SuggestedDomain, want)
	}
	srv.DNS.SetFailing(true)
	ada.Refused(tools.DnsUnavailable, "inspect_domain", named("busy.test"))
}

func TestTheZoneSnippetLoadsAndVerifies(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	added := apptest.Call[api.Domain](ada, "add_domain", named("Café.test"))
	apptest.Equal(t, "name", added.Domain, "xn--caf-dma.test")
	apptest.Equal(t, "before a check", states(added), []string{"ownership ", "dkim ", "dkim ", "spf ", "mx ", "dmarc "})
	inbox := Args{"username": "sales", "display_name": "Sales", "domain": added.Domain}
	ada.Refused(tools.DomainNotVerified, "create_inbox", inbox)
	bare := apptest.Call[api.Domain](ada, "verify_domain", named(added.Domain))
	apptest.Equal(t, "with no record", bare.Status, api.DomainStatusPending)

	srv.DNS.Add(added.ZoneFile)
	srv.DNS.Remove("_dmarc."+added.Domain, "TXT")
	verified := apptest.Call[api.Domain](ada, "verify_domain", named(added.Domain))
	apptest.Equal(t, "status", verified.Status, api.DomainStatusVerified)
	apptest.Equal(t, "records", states(verified), []string{"ownership found", "dkim found", "dkim found", "spf found", "mx found", "dmarc missing"})

	ada.Inbox = apptest.Call[api.Inbox](ada, "create_inbox", inbox)
	srv.Receive(apptest.Mail{From: "bob@example.net", To: ada.Inbox.Address, Body: "Hello"})
	apptest.Equal(t, "received by", ada.Latest().To, "sales@"+added.Domain)
}

func TestAnExistingSPFRecordIsExtendedWithTheRelay(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "SPF_INCLUDE=spf.relay.test")
	added := apptest.Call[api.Domain](ada, "add_domain", named("shop.test"))
	apptest.Contains(t, "SPF", recordOf(added, api.RecordRoleSPF).Value, "include:spf.relay.test")
	srv.DNS.Add(`shop.test. TXT "v=spf1 ip4:192.0.2.1 -all"`)
	checked := apptest.Call[api.Domain](ada, "verify_domain", named("shop.test"))
	spf := recordOf(checked, api.RecordRoleSPF)
	apptest.Equal(t, "seen", opt.Value(spf.Seen), "v=spf1 ip4:192.0.2.1 -all")
	apptest.Contains(t, "merged", spf.Value, "ip4:192.0.2.1", "include:spf.relay.test", "-all")

	srv.DNS.Remove("shop.test", "TXT")
	srv.DNS.Add(checked.ZoneFile)
	apptest.Equal(t, "status", apptest.Call[api.Domain](ada, "verify_domain", named("shop.test")).Status, api.DomainStatusVerified)
}

func TestWhatCannotBeRegistered(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	for name, code := range map[string]tools.Code{
		"gmail.com": tools.PublicMailDomain, apptest.Domain: tools.DomainNotAllowed, "sub." + apptest.Domain: tools.DomainNotAllowed,
		"ada@shop.test": tools.InvalidArgument, "https://shop.test": tools.InvalidArgument, "shop": tools.InvalidArgument,
		"shop.test\nmore": tools.InvalidArgument, "127.0.0.1": tools.InvalidArgument,
	} {
		ada.Refused(code, "add_domain", named(name))
	}
	apptest.Contains(t, "the human's domain", ada.Refused(tools.DomainNotAllowed, "add_domain", named("home.test")).Hint, "agents.home.test")
	for i := range 5 {
		ada.Do("add_domain", named(fmt.Sprintf("d%d.home.test", i)))
	}
	ada.Refused(tools.DomainExists, "add_domain", named("D0.home.test"))
	ada.Refused(tools.DomainLimit, "add_domain", named("d5.home.test"))
	ada.Refused(tools.NotFound, "verify_domain", named("d5.home.test"))
	ada.Refused(tools.NotFound, "domain_quality", named("d5.home.test"))
	ada.Refused(tools.NotFound, "remove_domain", Args{"domain": "d5.home.test", "confirm": true})
}

func TestTheFirstSpaceToProveOwnershipWins(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bob := srv.Init("bob")
	late := apptest.Call[api.Domain](bob, "add_domain", named("shop.test"))
	ada.OwnDomain("shop.test")
	apptest.Equal(t, "with another's proof", apptest.Call[api.Domain](bob, "verify_domain", named("shop.test")).Status, api.DomainStatusPending)
	srv.DNS.Add(late.ZoneFile)
	bob.Refused(tools.DomainTaken, "verify_domain", named("shop.test"))
	srv.Init("eve").Refused(tools.DomainTaken, "add_domain", named("shop.test"))
}

func TestVerifyingIsLimitedToSixAMinute(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t, "RATE_LIMITS=on")
	ada.Do("add_domain", named("shop.test"))
	for range 6 {
		ada.Do("verify_domain", named("shop.test"))
	}
	ada.Refused(tools.RateLimited, "verify_domain", named("shop.test"))
	srv.Advance(time.Minute)
	ada.Do("verify_domain", named("shop.test"))
}

func TestRemovingADomainEndsItsMailAndItsKeys(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	first := ada.OwnDomain("shop.test")
	sales := ada.NewInbox("sales")
	removal := Args{"domain": "shop.test", "confirm": true}
	ada.Refused(tools.InvalidArgument, "remove_domain", Args{"domain": "shop.test", "confirm": false})
	ada.Refused(tools.DomainInUse, "remove_domain", removal)
	ada.Do("delete_inbox", Args{"inbox_id": sales.Inbox.ID, "confirm": true})
	apptest.Equal(t, "result", apptest.Call[api.RemoveDomainResult](ada, "remove_domain", removal), api.RemoveDomainResult{Removed: "shop.test", RemoteDomainRemoved: true})
	apptest.Equal(t, "mail to it", apptest.ReplyCode(srv.SMTP("bob@example.net", []string{"postmaster@shop.test"}, nil)), 550)

	again := apptest.Call[api.Domain](ada, "add_domain", named("shop.test"))
	if recordOf(again, api.RecordRoleDKIM).Value == recordOf(first, api.RecordRoleDKIM).Value {
		t.Error("the domain came back with its old key")
	}
}

func TestQualityCountsOnlyTheDomainsOwnMail(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	quality := func() api.DomainQuality {
		return apptest.Call[api.DomainQuality](ada, "domain_quality", named("shop.test"))
	}
	added := apptest.Call[api.Domain](ada, "add_domain", named("shop.test"))
	apptest.Equal(t, "pending", quality().State, api.DomainQualityStateConfigurationRequired)
	srv.DNS.Add(added.ZoneFile)
	ada.Do("verify_domain", named("shop.test"))
	ada.SendOut("from-the-shared-domain@example.net")
	apptest.Equal(t, "unused", quality().State, api.DomainQualityStateNoData)
	apptest.Equal(t, "rates", quality().Rates, api.Rates{})

	sales := ada.NewInbox("sales")
	sales.SendOut("bob@example.net")
	apptest.Equal(t, "one send", quality().State, api.DomainQualityStateLimitedData)
	_, left := sales.SendOut("gone@example.net")
	srv.Bounce(left, "5.1.1")
	srv.Settle()
	apptest.Equal(t, "volume", quality().Volume, api.Volume{Sent: 2, Bounced: 1})
	apptest.Equal(t, "a bounce in two", quality().State, api.DomainQualityStateAttention)

	srv.Advance(8 * clock.Day)
	apptest.Equal(t, "a week later", quality().Volume, api.Volume{})
	apptest.Equal(t, "over 30 days", apptest.Call[api.DomainQuality](ada, "domain_quality", Args{"domain": "shop.test", "days": 30}).Volume.Sent, 2)
}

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
