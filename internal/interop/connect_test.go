//go:build interop

package interop_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/service/access"
)

func TestTheOfficialClientConnectsAndApprovesDrafts(t *testing.T) {
	t.Parallel()
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		//nolint:gosec // JSON, for our own server
		fmt.Fprintf(w, `{"client_id":"https://%s/client","client_name":"Published assistant","redirect_uris":["http://127.0.0.1/callback"]}`, r.Host)
	}))
	defer site.Close()

	t.Run("by registering, in a sandbox", func(t *testing.T) {
		connect(t, apptest.Sandbox(t), "Registered assistant", site.URL+"/client")
	})
	t.Run("by its metadata document", func(t *testing.T) {
		srv := apptest.Prepare(t)
		srv.Options.RootCAs = x509.NewCertPool()
		srv.Options.RootCAs.AddCert(site.Certificate())
		connect(t, srv.Start("PUBLIC_URL=http://127.0.0.1:0", "WEBHOOK_ALLOW=127.0.0.1/32", "PACING=off"), "Published assistant", site.URL+"/client")
	})
}

func connect(t *testing.T, srv *apptest.Server, name, document string) {
	ada := srv.Init("ada")
	inbox := srv.Init("bob")
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	assistant := script(t, "assistant", srv.URL+"/connect", document)
	orders, err := assistant.StdinPipe()
	srv.Must(err)
	says := listen(t, assistant)

	consent(ctx, ada, says(), name)
	for round := range 2 { // the second needs a refresh
		ada.Draft(inbox.Inbox.Address)
		fmt.Fprintln(orders, "approve")
		apptest.Equal(t, "the assistant says", says(), "approved 1")
		srv.Advance(access.AccessTokenLife)
		apptest.Equal(t, "mail that has arrived", len(inbox.Threads()), round+1)
	}
	srv.Must(orders.Close())
	srv.Must(assistant.Wait())
}

// consent is the human, who signs in by code and lets the assistant in.
func consent(ctx context.Context, agent apptest.Agent, address, name string) {
	srv := agent.Server
	ctx, stop := chromedp.NewExecAllocator(ctx,
		chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium's sandbox refuses to start as root
	)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	sees := func(text string) {
		srv.Await(text, func() bool {
			seen, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf("document.readyState == 'complete' && document.body.innerText.includes(%q)", text)))
			return seen // it fails while a page gives way to the next
		})
	}
	srv.Must(chromedp.Do(ctx, chromedp.Navigate(address), chromedp.SendKeys("input[name=email]", agent.HumanEmail+"\r")))
	sees(agent.HumanEmail)
	srv.Must(chromedp.Do(ctx, chromedp.SendKeys("input[name=code]", srv.SignInCode(agent.HumanEmail)+"\r")))
	sees(name)
	srv.Must(chromedp.Do(ctx, chromedp.Click("button[value=allow]")))
	sees("You can close this tab.")
}
