//go:build interop

package browser_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheExplorerMakesACallAndAsksNothingOfOtherSites(t *testing.T) {
	srv := apptest.Start(t)
	ada, b := srv.Init("ada"), newTab(t, srv)
	requests := b.watchRequests()
	b.open("/docs")
	b.until(`page.querySelectorAll(".opblock [data-path^='/v1/']").length === %v`, len(tools.All))
	b.shoot("explorer")

	b.press("Authorize")
	b.until(`{ const field = page.querySelector(".modal-ux input"); field?.focus(); return field && page.activeElement === field }`)
	b.do(chromedp.KeyEvent(ada.Key + "\r"))
	b.sees("Authorized")
	b.press("Close")
	b.press("list_inboxes")
	b.until(`page.querySelector(".is-open textarea")?.value.includes("limit")`) // the example comes a moment later
	b.press("Execute")
	b.until(`page.querySelector(".live-responses-table")?.innerText.includes(%s)`, ada.Inbox.Address)
	b.until(`{ page.querySelector(".is-open.opblock").scrollIntoView(); return true }`)
	b.shoot("explorer-call")
	b.until(`!page.querySelector(".errors-wrapper") && localStorage.length + sessionStorage.length + page.cookie.length === 0`)

	b.press("Tools")
	b.press("send_email")
	b.sees("Possible refusals")
	b.shoot("tool")
	b.do(chromedp.EmulateViewport(375, 800))
	b.shoot("tool-phone")
	b.until(`page.documentElement.scrollWidth <= 375`)

	asked := requests()
	apptest.Contains(t, "requests", strings.Join(asked, " "), "/openapi.json", "/v1/list_inboxes")
	for _, url := range asked {
		if !strings.HasPrefix(url, srv.URL+"/") && !strings.HasPrefix(url, "data:") {
			t.Errorf("the page asked for %s", url)
		}
	}
}

// watchRequests returns a function that lists the URLs which the tab has asked for since.
func (b *tab) watchRequests() func() []string {
	var (
		mu   sync.Mutex
		urls []string
	)
	b.srv.Must(chromedp.Listen(b.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			mu.Lock()
			defer mu.Unlock()
			urls = append(urls, sent.Request.URL)
		}
	}))
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return urls
	}
}
