package delivery

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// received is a message as a correspondent has it.
type received struct {
	jobs.SandboxAnswer
	mail *parse.Message
	at   time.Time
}

type answer struct {
	to       string
	raw      []byte
	isReport bool
}

var correspondents = []struct {
	name   string
	answer func(received) (answer, error)
}{
	{"reply", func(r received) (answer, error) { return r.reply("Thank you, I got your message.\n\n"+r.quoted(), nil) }},
	{"group", func(r received) (answer, error) {
		return r.reply("Thank you. I am copying Sam, who looks after this with me.\n\n"+r.quoted(), map[string]string{"Cc": "Sam <sam@" + SandboxDomain + ">"})
	}},
	{"away", func(r received) (answer, error) {
		return r.reply("I am out of the office until Monday.\n", map[string]string{"Auto-Submitted": "auto-replied"})
	}},
	{"stop", func(r received) (answer, error) { return r.reply("STOP\n\n"+r.quoted(), nil) }},
	{"bounce", func(r received) (answer, error) { // RFC 3464
		return r.report("delivery-status", "Undelivered Mail Returned to Sender", "Reporting-MTA: dns; "+SandboxDomain+"\r\n\r\n"+
			"Final-Recipient: rfc822; "+r.Correspondent+"\r\nAction: failed\r\nStatus: 5.1.1\r\nDiagnostic-Code: smtp; 550 5.1.1 No such user"), nil
	}},
	{"complaint", func(r received) (answer, error) { // RFC 5965
		return r.report("feedback-report", "Abuse report",
			"Feedback-Type: abuse\r\nUser-Agent: Facteur\r\nVersion: 1\r\nOriginal-Rcpt-To: "+r.Correspondent), nil
	}},
	{"code", func(r received) (answer, error) {
		return r.reply("Your verification code is "+secret.Digits(6)+".\n", nil)
	}},
}

// SandboxCorrespondents lists the names that answer at Domain. The catalogues describe each.
func SandboxCorrespondents() []string {
	names := make([]string, len(correspondents))
	for i, c := range correspondents {
		names[i] = c.name
	}
	return names
}

func correspondentAt(addr string) func(received) (answer, error) {
	for _, c := range correspondents {
		if address.Untagged(addr) == c.name+"@"+SandboxDomain {
			return c.answer
		}
	}
	return nil
}

func (r received) quoted() string {
	return "On " + r.at.Format("2 Jan 2006 at 15:04") + ", " + r.mail.From.Addr + " wrote:\n> " +
		strings.ReplaceAll(strings.TrimSpace(r.mail.Text), "\n", "\n> ") + "\n"
}

func (r received) reply(body string, headers map[string]string) (answer, error) {
	to := cmp.Or(r.mail.ReplyTo, r.mail.From.Addr)
	raw, err := compose.Letter{
		From: compose.Person{Name: "Sandbox", Address: r.Correspondent}, To: compose.Person{Address: to},
		Subject: thread.ReplySubject(r.mail.Subject), Date: r.at, MessageID: compose.NewMessageID(SandboxDomain),
		Ancestors: append(r.mail.References, r.mail.MessageID), Text: body, Headers: headers,
	}.Bytes()
	return answer{to: to, raw: raw}, err
}

func (r received) report(reportType, subject, fields string) answer {
	boundary := secret.Random()
	originalHeader, _, _ := bytes.Cut(r.Raw, []byte("\r\n\r\n"))
	lines := []string{
		"From: mailer-daemon@" + SandboxDomain, "To: " + r.ReturnPath, "Subject: " + subject, "Date: " + r.at.Format(time.RFC1123Z),
		"Message-ID: <" + compose.NewMessageID(SandboxDomain) + ">", "MIME-Version: 1.0",
		"Content-Type: multipart/report; report-type=" + reportType + "; boundary=" + boundary, "",
		"--" + boundary, "Content-Type: text/plain", "", "This report is about your message to " + r.Correspondent + ".",
		"--" + boundary, "Content-Type: message/" + reportType, "", fields, "",
		"--" + boundary, "Content-Type: text/rfc822-headers", "", string(originalHeader), "",
		"--" + boundary + "--", "",
	}
	return answer{to: r.ReturnPath, raw: []byte(strings.Join(lines, "\r\n")), isReport: true}
}
