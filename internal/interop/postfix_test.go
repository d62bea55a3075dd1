//go:build interop

package interop_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/interop/peers"
	"github.com/facteur-mail/facteur/internal/mail/parse"
)

// Postfix takes any address at postfix.test, so that an unknown one bounces afterwards. It asks no DNS, and all that it
// sends goes to Facteur.
const (
	postfixSettings = `smtp_dns_support_level = disabled
smtp_tls_security_level = encrypt
smtpd_reject_unlisted_recipient = no
relayhost = [127.0.0.1]:`
	postfixClient = `tlsmgr unix - - n 1000 1 tlsmgr
smtp unix - - n - - smtp
scache unix - - n - 1 scache
`
)

// startPostfix returns the folder where bob's new mail lands.
func startPostfix(t *testing.T, addr, facteur string) string {
	t.Helper()
	p := peers.Postfix{
		Dir: openDir(t), Addr: addr, Domain: "postfix.test", Users: []string{"bob"},
		Settings: postfixSettings + portOf(facteur), Services: postfixClient,
	}
	launch, err := p.LayOut()
	must(t, err)
	master := command(t, launch.Path, launch.Args...)
	master.Env = launch.Env
	serve(t, master, p.Dir, addr)
	return p.Maildir("bob")
}

func TestMailFlowsBothWaysWithPostfixWhoseBounceBlocks(t *testing.T) {
	t.Parallel()
	addr := apptest.FreeAddr(t)
	srv := apptest.Prepare(t).StartDirect(addr)
	srv.PublishMX("postfix.test")
	srv.Vouch("postfix.test")
	maildir := startPostfix(t, addr, srv.SMTPAddr.String())
	ada := srv.Init("ada")

	sent := ada.Send("bob@postfix.test", "text", "Un café ?")
	var files []string
	await(t, "Postfix to deliver", func() bool { files, _ = filepath.Glob(maildir + "/*"); return len(files) > 0 })
	raw, err := os.ReadFile(files[0])
	must(t, err)
	apptest.Contains(t, "text", parse.Read(raw).Text, "Un café ?")

	swaks(t, addr, "bob@postfix.test", ada.Inbox.Address, "--header", "In-Reply-To: <"+parse.Read(raw).MessageID+">", "--body", "Volontiers.")
	await(t, "the answer", func() bool { return ada.Thread(sent.Thread.ID).Thread.Status == api.ThreadStatusReplied })
	apptest.Equal(t, "SPF", ada.Latest().Authentication.SPF, "pass")

	lost := ada.Send("gone@postfix.test").Message
	await(t, "the bounce", func() bool { return ada.Message(lost.ID).Message.Status == api.MessageStatusBounced })
	apptest.Contains(t, "report", ada.Latest().Subject, "Undelivered")
	ada.Refused(tools.RecipientSuppressed, "send_email", ada.Letter("gone@postfix.test"))
}
