//go:build interop

package interop_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// losingOneAnswer returns the address of a proxy that passes the first reply_to_thread on, then answers 502.
func losingOneAnswer(t *testing.T, srv *apptest.Server) string {
	t.Helper()
	target, err := url.Parse(srv.URL)
	must(t, err)
	var lost atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(resp *http.Response) error {
		if resp.Request.URL.Path == "/v1/reply_to_thread" && lost.CompareAndSwap(false, true) {
			return http.ErrServerClosed
		}
		return nil
	}
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.URL
}

// life is one run of an example.
type life struct {
	*exec.Cmd
	srv *apptest.Server
	log string // a file
}

func (l life) said() string {
	said, err := os.ReadFile(l.log)
	l.srv.Must(err)
	return string(said)
}

func (l life) says(text string) {
	l.srv.T.Helper()
	l.srv.Await("the agent to say "+text, func() bool { return strings.Contains(l.said(), text) })
}

func (l life) kill() {
	_ = l.Process.Kill() // it may have ended
	_ = l.Wait()
}

// checkAgent holds an example to what its first comment promises.
func checkAgent(t *testing.T, program string, args ...string) {
	t.Helper()
	srv, home := apptest.Start(t, "PACING=off"), t.TempDir()
	ada, front, cursorFile := srv.Init("ada"), losingOneAnswer(t, srv), filepath.Join(home, "agent.cursor")
	start := func(key string) life {
		log, err := os.CreateTemp(home, "log")
		must(t, err)
		defer log.Close() //nolint:errcheck // the agent writes to its own copy
		l := life{in(home, command(t, program, args...)), srv, log.Name()}
		l.Env, l.Stdout, l.Stderr = append(l.Env, "FACTEUR_URL="+front, "FACTEUR_KEY="+key), log, log
		must(t, l.Start())
		t.Cleanup(func() {
			l.kill()
			t.Log(l.said())
		})
		return l
	}
	ask := func(name string, headers ...string) string {
		from := name + "@outside.test"
		srv.Receive(apptest.Mail{From: from, To: ada.Inbox.Address, Body: "Is it in stock?", Headers: headers})
		found := apptest.Call[api.Arrivals](ada, "wait_for_message", Args{"after": "0", "from": from})
		return ada.Message(found.Messages[0].ID).Message.ID.String()
	}

	srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: "Is it in stock?"})
	agent := start(ada.Key)
	agent.says("already answered") // at the second try
	apptest.Contains(t, "the answer", srv.LastTo("bob@outside.test").Text, "Thank you for your message")

	ada.Do("add_suppression", Args{"address": "eve@outside.test"})
	ask("robot", "Auto-Submitted: auto-replied")
	agent.says(ask("eve") + ": skipped")
	apptest.Contains(t, "the refusal", agent.said(), "recipient_suppressed")

	agent.kill()
	carol := ask("carol") // read, so only the cursor can find it
	agent = start(ada.Key)
	agent.says(carol + ": answered")

	agent.kill()
	write(t, cursorFile, "0")
	start(ada.Key).says(carol + ": already answered")
	for name, want := range map[string]int{"bob": 1, "carol": 1, "eve": 0, "robot": 0} {
		apptest.Equal(t, "answers to "+name, len(srv.MailTo(name+"@outside.test")), want)
	}

	stranger := start(secret.NewAPIKey())
	stranger.says("unauthorized")
	apptest.Equal(t, "with a bad key, it fails", stranger.Wait() != nil, true)
}

func TestTheGoExampleAnswersEachMessageOnce(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "agent")
	run(t, command(t, "go", "build", "-o", program, inProject(t, "docs/examples")))
	checkAgent(t, program)
}
