package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/emersion/go-msgauth/dkim"
	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
	"github.com/facteur-mail/facteur/internal/platform/dns/dnstest"
)

func TestARestoredServerHasTheSameMailAndKeysAndWaitsForItsRelease(t *testing.T) {
	t.Parallel()
	m, relay, bucket := newMachine(t), mailtest.Start(t), blobtest.Start(t)
	for _, setting := range append(bucket.Settings(),
		"DOMAIN=mail.test", "PUBLIC_URL=https://facteur.mail.test", "RELAY_URL="+relay.URL(), "DNS="+dnstest.Start(t).Addr(), "PACING=off") {
		m.env = append(m.env, "FACTEUR_"+setting)
	}
	m.prints(1, "facteur admin backup backup.zip", "no live server to back up")
	first := m.serve()
	m.source(initSpace)
	published := m.exits(0, "facteur doctor || true")
	client, err := gosmtp.Dial(first.smtp)
	m.must(err)
	m.must(client.SendMail("bob@outside.test", []string{"agent@mail.test"},
		bytes.NewReader(apptest.Mail{From: "bob@outside.test", To: "agent@mail.test", Subject: "Before the backup", Body: "Déjà vu"}.Bytes())))
	m.must(client.Quit())
	m.source(`THREAD=$(facteur list_threads | grep -om1 'thr_[0-9a-f]*'); MESSAGE=$(facteur get_thread --thread-id $THREAD | grep -om1 'msg_[0-9a-f]*')`)
	const read = `facteur get_message --message-id $MESSAGE --include headers`
	original := m.exits(0, read)
	(&apptest.Server{T: t}).Await("the mail to reach the bucket", func() bool { return len(bucket.Objects()) > 1 })
	relay.SetDown(true)
	m.exits(0, "facteur send_email --inbox-id $FACTEUR_INBOX --to carol@outside.test --subject Queued --text Hi")
	m.await("facteur list_events", "message.deferred")

	m.prints(0, "facteur admin backup backup.zip", "messages: 2", "holds the secret key")
	m.prints(1, "facteur admin backup backup.zip", "exists")
	m.prints(1, "facteur admin restore backup.zip", "not empty")
	m.must(first.end(syscall.SIGTERM))
	relay.SetDown(false)

	m.env = append(m.env, "FACTEUR_DATA_DIR="+filepath.Join(m.dir, "restored"))
	m.prints(1, "head -c 9000 backup.zip >cut.zip; facteur admin restore cut.zip", "cut")
	m.prints(0, "test ! -e restored; facteur admin restore backup.zip", "messages: 2", "queue is held")
	apptest.Equal(t, "the folder", m.exits(0, "ls -A restored"), "postgres\nsecret.key\n")
	for _, private := range []string{"backup.zip", "restored/secret.key"} {
		info, err := os.Stat(filepath.Join(m.dir, private))
		m.must(err)
		apptest.Equal(t, "mode of "+private, info.Mode(), 0o600)
	}

	m.serve()
	apptest.Equal(t, "the message", m.exits(0, read), original)
	m.prints(0, "cat log", "the queue is held")
	m.prints(0, "facteur doctor || true", "FAIL  queue: held since", "ok    bucket")
	m.prints(0, "facteur admin queue show", "Messages that may have left already: 1", "carol@outside.test")
	apptest.Equal(t, "mail that has left", len(relay.Messages()), 0)
	m.exits(0, "facteur admin queue release")
	m.prints(1, "facteur admin queue show", "not held")

	left := relay.Await(t, func(mail mailtest.Message) bool { return slices.Contains(mail.To, "carol@outside.test") })
	signatures, err := dkim.VerifyWithOptions(bytes.NewReader(left.Raw), &dkim.VerifyOptions{LookupTXT: func(name string) ([]string, error) {
		record := regexp.MustCompile(regexp.QuoteMeta(name) + `.*?"(.*)"`).FindStringSubmatch(published)
		return []string{strings.ReplaceAll(record[1], `" "`, "")}, nil
	}})
	m.must(err)
	apptest.Equal(t, "it is signed", len(signatures) > 0, true)
	for _, signature := range signatures {
		apptest.Equal(t, "fault of a signature, under the former server's record", signature.Err, nil)
	}
}
