//go:build interop

// Package browser_test uses the workspace in headless Chromium. Run .ci/need-browser first.
package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// tab is a browser of its own. A script's exception or a breach of the content policy fails the test.
type tab struct {
	*testing.T
	ctx  context.Context
	srv  *apptest.Server
	page string // the expression for the document that holds the workspace
}

func newTab(t *testing.T, srv *apptest.Server) *tab {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	srv.Must(err)
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()),
		chromedp.ExecPath(chromium), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1280, 860),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true), chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("accept-lang", "en"),
		// A mail's frame would get a process of its own, whose start can swallow a key that is pressed at that instant.
		chromedp.Flag("disable-features", "IsolateSandboxedIframes"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium's sandbox refuses to start as root
	)
	ctx, closeTab := chromedp.NewContext(ctx)
	ctx, cancel := context.WithTimeout(ctx, 4*time.Minute)
	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security" && message.Type == "error") {
				t.Errorf("the console says: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		closeTab()
		stop()
		<-heard
	})
	return &tab{T: t, ctx: ctx, srv: srv, page: "document"}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.srv.Must(chromedp.Do(b.ctx, steps...))
}

// script fills a script with values, and gives it the workspace's document as page.
func (b *tab) script(format string, values ...any) string {
	for i, value := range values {
		literal, _ := json.Marshal(value)
		values[i] = string(literal)
	}
	return "(page => " + fmt.Sprintf(format, values...) + ")(" + b.page + ")"
}

// until waits for a script to give something other than false or nothing, and returns that.
func (b *tab) until(format string, values ...any) (result any) {
	b.Helper()
	script := b.script(format, values...)
	var err error
	for deadline := time.Now().Add(apptest.Patience); time.Now().Before(deadline); <-time.After(50 * time.Millisecond) {
		if result, err = chromedp.Run(b.ctx, chromedp.Evaluate[any](script)); err == nil && result != nil && result != false {
			return result
		}
	}
	shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](b.script("page.body.innerText")))
	b.Fatalf("never true (%v): %s\n%s", err, script, shown)
	return nil
}

func (b *tab) sees(text string) {
	b.Helper()
	b.until(`page.body.innerText.includes(%s)`, text)
}

func (b *tab) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.srv.URL + path))
}

// press gives Enter to the visible link or button that holds a text, in the open question if there is one. So every
// test also shows that the keyboard is enough.
func (b *tab) press(text string) {
	b.Helper()
	b.until(`{
		const within = page.querySelector(":popover-open") ?? page;
		const found = [...within.querySelectorAll("a, button, summary")].find(e => e.checkVisibility() && e.innerText.includes(%s));
		found?.focus();
		return page.activeElement === found && !page.querySelector("[aria-busy]");
	}`, text)
	b.do(chromedp.KeyEvent("\r"))
}

// write types over what a field holds.
func (b *tab) write(name, text string) {
	b.Helper()
	b.until(`{ const field = page.getElementsByName(%s)[0]; field.focus(); field.select(); return page.activeElement === field }`, name)
	b.do(chromedp.KeyEvent(text))
}

// signIn starts a browser and signs it in by the mailed code.
func signIn(t *testing.T, agent apptest.Agent) *tab {
	t.Helper()
	b := newTab(t, agent.Server)
	b.open("/")
	b.shoot("signin")
	b.write("email", agent.HumanEmail+"\r")
	b.until(`page.getElementsByName("code").length > 0`)
	b.write("code", b.srv.SignInCode(agent.HumanEmail)+"\r")
	b.sees("Awaiting a decision")
	return b
}

// tool runs a program of the pinned npm packages.
func tool(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), "node_modules/.bin/"+name, args...) //nolint:gosec // the tests name it
	command.Stderr = t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return out
}

func TestTheScriptsAreWellTyped(t *testing.T) {
	apptest.Contains(t, "files checked", string(tool(t, "tsc", "--listFiles")), "view.js", "browser.js", "assistant.js", "host.ts")
}
