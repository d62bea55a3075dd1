package thread_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// deliver sends one of the files that are shaped like public bug reports.
func deliver(ada apptest.Agent, file, mailFrom string) api.Message {
	srv := ada.Server
	srv.T.Helper()
	raw, err := os.ReadFile("testdata/" + file)
	srv.Must(err)
	srv.Must(srv.SMTP(mailFrom, []string{ada.Inbox.Address}, bytes.ReplaceAll(raw, []byte("agent@agents.test"), []byte(ada.Inbox.Address))))
	return ada.Latest()
}

func TestAMachineIsAnsweredOnlyByName(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		for file, mailFrom := range map[string]string{"machine-away.eml": "ana@example.com", "machine-bounce.eml": "", "machine-bulk.eml": "ana@example.com"} {
			mail := deliver(ada, file, mailFrom)
			ada.Refused(tools.AutomaticMail, "reply_to_thread", replying(mail.ThreadID))
			ada.Refused(tools.AutomaticMail, "reply_to_thread", replying(mail.ThreadID, "reply_all", true))
			apptest.Equal(t, file, ada.Reply(mail.ThreadID, "to", mail.From, "dry_run", true).Message.To, mail.From)
		}
		apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 0)
	})
}

func TestAPersonBehindAListOrAFormIsAnswered(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		group := deliver(ada, "group.eml", "help+bncX@example.com")
		list := []string{"Precedence: list", "List-Post: <mailto:help@outside.test>"}
		form := ada.Hear(Mail{From: "noreply@outside.test", Headers: []string{"Auto-Submitted: auto-generated", "Reply-To: ana@customer.test"}})
		munged := ada.Hear(Mail{From: "help@outside.test", To: "help@outside.test", Headers: append(list, "Reply-To: "+bob)})
		apptest.Equal(t, "unanswered", len(ada.Threads("unanswered", true)), 3)
		for want, mail := range map[string]api.Message{"ana@example.com": group, "ana@customer.test": form, bob: munged} {
			apptest.Equal(t, want, []any{mail.AutoReply, srv.Reached(ada.Reply(mail.ThreadID).Message)}, []any{false, []string{want}})
		}

		ada.Hear(Mail{From: "help@outside.test", To: "help@outside.test", Headers: ada.Citing(munged, append(list, "Reply-To: "+carol)...)})
		ada.Refused(tools.RecipientUnclear, "reply_to_thread", replying(munged.ThreadID))
		for _, person := range []string{bob, carol} {
			apptest.Equal(t, "under one From", srv.Reached(ada.Reply(munged.ThreadID, "to", person).Message), []string{person})
		}
	})
}

func TestAReplyThatCitesNothingJoinsTheOneThreadThatFits(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		sent := ada.Send("ana@example.com", "subject", "Your order").Message
		apptest.Equal(t, "the reported file", deliver(ada, "no-headers.eml", "ana@example.com").ThreadID, sent.ThreadID)

		joins := func(from, subject string, headers ...string) bool {
			return ada.Thread(ada.Hear(Mail{From: from, Subject: subject, Headers: headers}).ThreadID).Thread.MessageCount > 1
		}
		apptest.Equal(t, "another spelling", joins("Ana@example.com", "AW: RE:  your Order", "Reply-To: eve@outside.test"), true)
		apptest.Equal(t, "which redirects nothing", ada.Reply(sent.ThreadID, "dry_run", true).Message.To, "ana@example.com")
		apptest.Equal(t, "someone else", joins(bob, "Re: Your order"), false)
		apptest.Equal(t, "another subject", joins("ana@example.com", "Re: Your invoice"), false)
		apptest.Equal(t, "no Re:", joins("ana@example.com", "Your order"), false)
		apptest.Equal(t, "two that fit", joins("ana@example.com", "Re: Your order"), false)

		srv.DNS.Add(`_dmarc.strict.test. 60 IN TXT "v=DMARC1; p=none"`)
		joins("sue@strict.test", "Plans")
		apptest.Equal(t, "a DMARC failure", joins("sue@strict.test", "Re: Plans"), false)
		joins(carol, "Plans")
		srv.Advance(31 * clock.Day)
		apptest.Equal(t, "a month later", joins(carol, "Re: Plans"), false)
	})
}

func TestADamagedChainIsRebuilt(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		thread := ada.Send(bob).Thread.ID
		chain := []string{srv.LastTo(bob).MessageID}
		for n, references := range []string{"<cut-off", "<" + chain[0] + "> <0@outs", "<other@outside.test>"} {
			theirs := fmt.Sprintf("%d@outside.test", n)
			ada.Hear(Mail{From: bob, Headers: []string{"Message-ID: <" + theirs + ">", "In-Reply-To: <" + chain[len(chain)-1] + ">", "References: " + references}})
			ada.Reply(thread)
			ours := srv.LastTo(bob)
			chain = append(chain, theirs)
			apptest.Equal(t, references, []any{ours.References, ours.InReplyTo}, []any{chain, []string{theirs}})
			chain = append(chain, ours.MessageID)
		}
	})
}

func TestOnlyAPersonTakesAThreadOutOfTheArchive(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, _ *apptest.Server, ada apptest.Agent) {
		first := ada.Hear(Mail{From: bob})
		ada.Do("classify_thread", Args{"thread_id": first.ThreadID, "archived": true})
		ada.Hear(Mail{From: bob, Headers: ada.Citing(first, "Auto-Submitted: auto-replied")})
		apptest.Equal(t, "after an out-of-office", ada.Thread(first.ThreadID).Thread.Archived, true)
		ada.Hear(Mail{From: carol, Headers: ada.Citing(first)})
		apptest.Equal(t, "after a person", ada.Thread(first.ThreadID).Thread.Archived, false)
	})
}

func TestAnAddressLeavesAsItWasWritten(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		long := "reply+AbC" + strings.Repeat("xY", 40) + "@outside.test"
		mail := ada.Hear(Mail{From: "no-reply@outside.test", Headers: []string{"Reply-To: " + long, "Cc: Carol.Ng@Outside.TEST"}})
		apptest.Equal(t, "as read", mail.ReplyTo, &long)
		all := ada.Reply(mail.ThreadID, "reply_all", true).Message
		apptest.Equal(t, "envelope", srv.Reached(all), []string{"Carol.Ng@outside.test", long})
		header := srv.LastTo(long).Header
		apptest.Equal(t, "fields", []string{header.Get("To"), header.Get("Cc")}, []string{"<" + long + ">", "Carol.Ng@outside.test"})
		apptest.Equal(t, "outcomes", ada.Outcomes(all.ID), []string{strings.ToLower(long) + " sent", "carol.ng@outside.test sent"})

		apptest.Equal(t, "a first message", srv.Reached(ada.Send("Dan.Li@outside.test").Message), []string{"Dan.Li@outside.test"})
		ada.Refused(tools.DuplicateRecipient, "send_email", ada.Letter("dan.li@outside.test"))
	})
}
