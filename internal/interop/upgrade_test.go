//go:build interop

package interop_test

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/mailtest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/dns/dnstest"
)

// It builds commit $2 of checkout $1 as former/facteur, and the checkout as it is as today/facteur.
// With -trimpath, the first build is cached, whatever its folder.
const buildBoth = `
mkdir source
git -C "$1" archive $2 | tar -x -C source
go build -C source -trimpath -buildvcs=false -o "$PWD/former/facteur" ./cmd/facteur
go build -C "$1" -o "$PWD/today/facteur" ./cmd/facteur
`

const firstRelease = "6a5c6f1" // 0.1.0

// installation is a live server's data folder and settings, which outlast its binary.
type installation struct {
	dir       string
	web, smtp string
	settings  []string
}

// shell runs lines with one of the binaries, and keeps what they export.
func (i *installation) shell(t *testing.T, binary, lines string) string {
	t.Helper()
	cmd := in(i.dir, command(t, "bash", "-ec", `touch session; . ./session; PATH=$PWD/$0:$PATH; `+lines+"\nexport -p >session", binary))
	cmd.Env = i.settings
	return run(t, cmd)
}

// serve runs one of the binaries until the test t ends.
func (i *installation) serve(t *testing.T, binary string) {
	t.Helper()
	cmd := command(t, i.dir+"/"+binary+"/facteur", "serve")
	cmd.Env = i.settings
	serve(t, cmd, i.dir, i.web)
}

func TestTodaysBinaryTakesOverFromTheFirstRelease(t *testing.T) {
	t.Parallel()
	relay := mailtest.Start(t)
	i := &installation{dir: openDir(t), web: apptest.FreeAddr(t), smtp: apptest.FreeAddr(t)}
	i.settings = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + i.dir, "FACTEUR_DATA_DIR=" + i.dir + "/data",
		"FACTEUR_HTTP_ADDR=" + i.web, "FACTEUR_SMTP_ADDR=" + i.smtp, "FACTEUR_IMAP_ADDR=off", "FACTEUR_PACING=off",
		"FACTEUR_DOMAIN=mail.test", "FACTEUR_PUBLIC_URL=https://facteur.mail.test", "FACTEUR_RELAY_URL=" + relay.URL(), "FACTEUR_DNS=" + dnstest.Start(t).Addr(),
	}
	run(t, in(i.dir, command(t, "bash", "-eo", "pipefail", "-c", buildBoth, "build", inProject(t, ""), firstRelease)))
	leftFor := func(t *testing.T, to string) *parse.Message {
		t.Helper()
		return parse.Read(relay.Await(t, func(m mailtest.Message) bool { return slices.Contains(m.To, to) }).Raw)
	}
	const send = `facteur send_email --inbox-id $FACTEUR_INBOX --subject Shelves --text 'We make shelves.' `
	var link, thread string

	filled := t.Run("the first release fills the folder", func(t *testing.T) {
		i.serve(t, "former")
		i.shell(t, "former", `eval "$(facteur admin init --human marie@home.test)"; export FACTEUR_URL=http://`+i.web)
		i.shell(t, "former", send+"--to paul@outside.test --idempotency-key paul")
		link = strings.Trim(leftFor(t, "paul@outside.test").Header.Get("List-Unsubscribe"), "<> ")
		mail := apptest.Mail{From: "bob@outside.test", To: "agent@mail.test", Subject: "Desks", Body: "Forty desks, please."}
		sender, err := gosmtp.Dial(i.smtp)
		must(t, err)
		must(t, errors.Join(sender.SendMail(mail.From, []string{mail.To}, bytes.NewReader(mail.Bytes())), sender.Quit()))
		thread = regexp.MustCompile(`thr_\w+`).FindString(i.shell(t, "former", "facteur list_threads --unanswered"))
		i.shell(t, "former", "facteur pause_inbox; "+send+"--to carol@outside.test; facteur admin backup backup.zip")
	})
	if !filled {
		return
	}

	readBack := func(t *testing.T) {
		t.Helper()
		apptest.Contains(t, "thread", i.shell(t, "today", "facteur get_thread --thread-id "+thread), "bob@outside.test", "Forty desks, please.")
		apptest.Contains(t, "search", i.shell(t, "today", "facteur search_messages --query forty"), thread)
		apptest.Contains(t, "a repeated send", i.shell(t, "today", send+"--to paul@outside.test --idempotency-key paul"), `"replayed": true`)
		target := strings.Replace(link, "https://facteur.mail.test", "http://"+i.web, 1)
		click, err := http.NewRequestWithContext(t.Context(), http.MethodPost, target, strings.NewReader("List-Unsubscribe=One-Click"))
		must(t, err)
		answer, err := http.DefaultClient.Do(click)
		must(t, err)
		must(t, answer.Body.Close())
		apptest.Contains(t, "blocks", i.shell(t, "today", "facteur list_suppressions"), "paul@outside.test")
	}
	t.Run("today's starts on it", func(t *testing.T) {
		i.serve(t, "today")
		readBack(t)
		i.shell(t, "today", "facteur admin call --space $FACTEUR_SPACE resume_inbox; facteur reply_to_thread --text 'On Monday.' --thread-id "+thread)
		apptest.Contains(t, "the queued mail", leftFor(t, "carol@outside.test").Text, "We make shelves.")
		apptest.Equal(t, "the answer", leftFor(t, "bob@outside.test").Subject, "Re: Desks")
	})
	t.Run("today's restores its backup", func(t *testing.T) {
		i.shell(t, "today", "rm -r data; facteur admin restore backup.zip")
		i.serve(t, "today")
		readBack(t)
	})
}
