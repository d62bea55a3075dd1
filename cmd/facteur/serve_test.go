package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

const initSpace = `eval "$(facteur admin init --human marie@home.test)"`

// startMail sends all of a message to the first inbox but its final dot.
func (m *machine) startMail(s server, subject string) (finish func()) {
	m.t.Helper()
	client, err := gosmtp.Dial(s.smtp)
	m.must(err)
	m.must(errors.Join(client.Mail("bob@outside.test", nil), client.Rcpt("agent@facteur.test", nil)))
	data, err := client.Data()
	m.must(err)
	_, err = data.Write(apptest.Mail{From: "bob@outside.test", To: "agent@facteur.test", Subject: subject}.Bytes())
	m.must(err)
	return func() { m.must(errors.Join(data.Close(), client.Quit())) }
}

func TestAcceptedMailOutlivesAKill(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.source(initSpace) // with no server yet
	first := m.serve()
	m.prints(1, "facteur serve", "is running on this data folder")
	m.source(`MESSAGE=$(facteur send_email --inbox-id $FACTEUR_INBOX --to a@b.test --subject Later --text Hi --send-after 2100-01-01 | grep -o 'msg_[0-9a-f]*')`)
	m.startMail(first, "Before the kill")()
	apptest.Contains(t, "end", fmt.Sprint(first.end(syscall.SIGKILL)), "killed")

	m.serve()
	m.prints(0, "facteur list_threads", "Before the kill")
	m.prints(0, "facteur get_message --message-id $MESSAGE", `"status": "queued"`)
}

func TestSIGTERMLetsMailFinishAndStopsPostgreSQL(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.serve()
	m.source(initSpace)
	m.prints(0, "find data -name postmaster.pid", "postmaster.pid")
	finish := m.startMail(first, "During the shutdown")
	m.must(first.Process.Signal(syscall.SIGTERM))
	m.await("cat log", "msg=stopping")
	finish()
	m.must(first.Wait())
	apptest.Equal(t, "left running", m.exits(0, "find data -name postmaster.pid"), "")
	m.prints(3, "facteur inbox_status", "facteur serve")

	m.serve()
	m.prints(0, "facteur list_threads", "During the shutdown")
}

func TestABadSettingStopsTheStartAndIsNamed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, setting := range []string{
		"DOMAIN=a..b", "PUBLIC_URL=http://mail.test", "HTTP_ADDR=8787", "HTTP_ADDR=0.0.0.0:0", "SMTP_ADDR=:0", "RELAY_URL=http://user:hunter2@relay.test",
		"DATABASE_URL=postgres://user:hunter2@:port", "SECRET_KEY=hunter2", "SIGNUPS=yes", "PACING=fast", "RATE_LIMITS=2", "STORAGE_MB=0",
		"LANGUAGE=de", "TIMEZONE=Mars", "TRUSTED_PROXIES=proxy", "DNS=resolver", "LOG_LEVEL=loud", "LOG_FORMAT=xml", "DATA_DIR=bin/facteur/data",
	} {
		name, _, _ := strings.Cut(setting, "=")
		said := m.exits(1, "FACTEUR_"+setting+" facteur serve")
		if !strings.Contains(said, "FACTEUR_"+name) || strings.Contains(said, "hunter2") {
			t.Errorf("%s: %s", setting, said)
		}
	}
	m.prints(1, "facteur serve --domain mail.test", "FACTEUR_PUBLIC_URL")
	m.prints(1, "FACTEUR_LANGUAGE=fr facteur serve --language de", "FACTEUR_LANGUAGE")
}

func TestQuotedValuesAreReadAndAMisspeltNameIsPointedOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.env = append(m.env, `FACTEUR_DATA_DIR="`+m.dir+"/quoted\"\r", "FACTEUR_LANGUAGE='en'", `FACTEUR_DOMAIN=""`, "FACTEUR_DOMIAN=mail.test")
	m.serve()
	m.prints(0, "ls quoted; cat log", "secret.key", "mode=sandbox", "name=FACTEUR_DOMIAN")
	apptest.Equal(t, "what the doctor points out", m.exits(0, "facteur doctor | grep ^note"), "note  settings: \"FACTEUR_DOMIAN\" is not one, and is ignored\n")
}
