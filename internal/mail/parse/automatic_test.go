package parse_test

import (
	"cmp"
	"testing"

	"github.com/facteur-mail/facteur/internal/mail/parse"
)

func TestAPersonBehindAListOrAFormIsNotAMachine(t *testing.T) {
	t.Parallel()
	const (
		list = "\nPrecedence: list\nList-Id: <help.acme.test>\nList-Post: <mailto:help@acme.test>"
		form = "From: noreply@shop.test\nAuto-Submitted: auto-generated\n"
	)
	for header, want := range map[string]string{ // where the answer goes, or "" for automatic mail
		"From: ana@home.test" + list:                                                                                     "ana@home.test",
		"From: ana@home.test\nReply-To: help@acme.test" + list:                                                           "ana@home.test",
		"From: help@acme.test\nReply-To: help@acme.test, ana@home.test" + list:                                           "ana@home.test",
		"From: help@acme.test\nX-Original-From: Ana <ana@home.test>" + list:                                              "ana@home.test",
		"From: ana@home.test\nAuto-Submitted: auto-replied" + list:                                                       "",
		"From: ci@acme.test\nAuto-Submitted: auto-generated" + list:                                                      "",
		"From: news@acme.test\nPrecedence: list\nList-Post: NO":                                                          "",
		"From: news@acme.test\nPrecedence: list\nList-Post: <https://acme.test/p>":                                       "",
		"From: news@acme.test\nPrecedence: bulk\nReply-To: ana@home.test":                                                "",
		"From: bot@forge.test\nReply-To: reply+a1@forge.test\nPrecedence: list\nList-Post: <mailto:reply+a1@forge.test>": "reply+a1@forge.test",
		form + "Reply-To: ana@home.test":                                                                                 "ana@home.test",
		form + "Reply-To: info@customer.test":                                                                            "info@customer.test",
		form + "Reply-To: ana@shop.test":                                                                                 "ana@shop.test",
		form + "Reply-To: support@help.shop.test":                                                                        "",
		form + "Reply-To: support@merchant.test":                                                                         "",
		"From: Ana via Help <help@acme.test>\nReply-To: help@acme.test\nCc: bob@home.test, Ana <ana@home.test>" + list:   "ana@home.test",
		form + "Reply-To: no-reply@mailer.test":                                                                          "",
		form + "Reply-To: noreply@shop.test":                                                                             "",
		form + "Reply-To: ana@home.test\nList-Unsubscribe: <https://shop.test>":                                          "",
		form + "Subject: Your receipt":                                                                                   "",
	} {
		m, got := parse.Read([]byte(header+"\n\nHello")), ""
		if !m.Automatic {
			got = cmp.Or(m.ReplyTo, m.From.Addr)
		}
		if got != want {
			t.Errorf("%q: answered at %q, want %q", header, got, want)
		}
	}
}
