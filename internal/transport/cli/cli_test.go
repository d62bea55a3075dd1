package cli_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/transport/cli"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func facteur(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	root, admin := &cobra.Command{Use: "facteur"}, &cobra.Command{Use: "admin"}
	admin.AddCommand(&cobra.Command{Use: "init", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return errors.New("disk full")
	}})
	root.AddGroup(cli.Groups()...)
	root.AddCommand(append(cli.ToolCommands(), admin, cli.MCPCommand())...)
	var stdout, stderr strings.Builder
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	code := cli.Run(t.Context(), root, args)
	return outcome{code, stdout.String(), stderr.String()}
}

type call struct {
	*http.Request
	body string
}

// serve answers every request alike, and records it. Status 0 hangs up instead.
func serve(t *testing.T, status int, answer string) (url string, calls chan call) {
	t.Helper()
	calls = make(chan call, 16)
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		calls <- call{r, string(body)}
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		if status/100 == 3 {
			w.Header().Set("Location", "/elsewhere")
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(srv.Close)
	return srv.URL, calls
}

// words splits a command line at spaces, and points it at a server.
func words(line, url string) []string {
	args := strings.Fields(line)
	return append([]string{args[0], "--base-url", url}, args[1:]...)
}

func TestFlagsBecomeArguments(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`list_threads`: `{}`,
		`list-threads --inbox_id a --limit=5 --unread --archived false`:       `{"archived":false,"inbox_id":"a","limit":5,"unread":true}`,
		`list_threads --unread true --label false`:                            `{"label":"false","unread":true}`,
		`reply-to_thread --text -5 --html=<b>&</b>`:                           `{"html":"<b>&</b>","text":"-5"}`,
		`verify --otp-code 012345`:                                            `{"otp_code":"012345"}`,
		`classify_thread --labels a,b, --labels ["c,d"]`:                      `{"labels":["a","b","c,d"]}`,
		`classify_thread --labels=`:                                           `{"labels":[]}`,
		`send_email --metadata {"z":12345678901234567890,"a":1}`:              `{"metadata":{"z":12345678901234567890,"a":1}}`,
		`send_email --to b --json {"to":"a","text":"t","dry_run":true}`:       `{"dry_run":true,"text":"t","to":"b"}`,
		`send_email --json - --text=--dry-run`:                                `{"text":"--dry-run","to":"piped"}`,
		`send_email --simulate`:                                               `{"dry_run":true}`,
		`send_email --json {"idempotency_key":"a\nb"}`:                        `{"idempotency_key":"a\nb"}`,
		`list_threads --dry-run false --json {"idempotency_key":"not_taken"}`: `{"idempotency_key":"not_taken"}`,
	} {
		url, calls := serve(t, http.StatusOK, "{}")
		if got := facteur(t, `{"to": "piped"}`, words(line, url)...); got.code != 0 {
			t.Errorf("%s: %+v", line, got)
		} else if got := <-calls; got.body != want {
			t.Errorf("%s sent %s, want %s", line, got.body, want)
		}
	}
}

func TestEveryToolsExampleCanBeTypedAsFlags(t *testing.T) {
	t.Parallel()
	url, calls := serve(t, http.StatusOK, "{}")
	for _, tool := range tools.All {
		var want, sent map[string]any
		if err := json.Unmarshal(tool.Example, &want); err != nil {
			t.Fatal(err)
		}
		args := words(tool.Name, url+"/")
		for _, param := range tool.Params {
			if text, ok := want[param.Name].(string); ok {
				args = append(args, "--"+param.Flag, text)
			} else if value, ok := want[param.Name]; ok {
				encoded, _ := json.Marshal(value)
				args = append(args, "--"+param.Flag, string(encoded))
			}
		}
		if got := facteur(t, "", args...); got.code != 0 {
			t.Fatalf("%v: %+v", args, got)
		}
		delete(want, "idempotency_key")
		got := <-calls
		if json.Unmarshal([]byte(got.body), &sent) != nil || !reflect.DeepEqual(sent, want) || got.URL.Path != "/v1/"+tool.Name {
			t.Errorf("%v sent %s to %s", args, got.body, got.URL)
		}
	}
}

func TestTheIdempotencyKeyTravelsAsAHeader(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"send_email --idempotency-key k1", `reply_to_thread --json {"idempotency_key":"k1"}`} {
		url, calls := serve(t, http.StatusOK, "{}")
		facteur(t, "", words(line, url)...)
		if got := <-calls; got.Method != http.MethodPost || got.body != "{}" || got.Header.Get("Idempotency-Key") != "k1" {
			t.Errorf("%s sent %s with %v", line, got.body, got.Header)
		}
	}
}

func TestBadUsageAndDryRunsSendNothing(t *testing.T) {
	t.Parallel()
	url, calls := serve(t, http.StatusOK, "{}")
	for line, want := range map[string]outcome{
		"send_email --dry-run":                 {0, `"url": "` + url + `/v1/send_email"`, ""},
		"send_email --dry_run true --to a":     {0, `"to": "a"`, ""},
		"send_email --dry_run false":           {2, "", "--simulate"},
		"send_email --dry-run --dry-run=false": {2, "", "--simulate"},
		"send_email --dry_run yes":             {2, "", `unexpected "yes"`},
		"send_email --text --dry-run":          {2, "", "--text needs a value"},
		"send_email --text --simulate=true":    {2, "", "--text needs a value"},
		"send_email --to":                      {2, "", "needs an argument"},
		"send_email --key sak_1":               {2, "", "unknown flag: --key"},
		"send_email --text \xff":               {2, "", "want UTF-8"},
		"send_email --metadata [1]":            {2, "", "want a JSON object"},
		"send_email --json {}x":                {2, "", "--json: want a JSON object"},
		"send_email --json -":                  {2, "", "--json: want a JSON object"},
		"list_threads --limit many":            {2, "", "want a whole number"},
		"list_threads --unread=maybe":          {2, "", "want true or false"},
		"classify_thread --labels [a":          {2, "", "want a JSON list"},
		"list_threads --base-url localhost:1":  {2, "", "must look like"},
		"list_thread":                          {2, "", "list_threads"},
	} {
		expect(t, line, facteur(t, "", words(line, url)...), want)
		if len(calls) > 0 {
			t.Errorf("%s sent %s", line, (<-calls).body)
		}
	}
}

// expect wants each stream to contain the given text, or to be empty.
func expect(t *testing.T, what string, got, want outcome) {
	t.Helper()
	holds := func(got, want string) bool { return strings.Contains(got, want) && (want != "" || got == "") }
	if got.code != want.code || !holds(got.stdout, want.stdout) || !holds(got.stderr, want.stderr) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestTheExitCodeTellsTheAnswerAfterOneAttempt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status int
		answer string
		want   outcome
	}{
		{200, `{"z":"\u003cb\u003e \\u0026","a":1e400}`, outcome{0, "{\n  \"z\": \"<b> \\\\u0026\",\n  \"a\": 1e400\n}\n", ""}},
		{429, `{"error":{"code":"rate_limited"}}`, outcome{1, "", "{\n  \"error\": {\n    \"code\": \"rate_limited\"\n  }\n}\n"}},
		{200, `[]`, outcome{3, "", "HTTP 200"}},
		{502, `<html>`, outcome{3, "", "HTTP 502"}},
		{500, `{"error":{"code":5}}`, outcome{3, "", "HTTP 500"}},
		{307, ``, outcome{3, "", `redirects to "/elsewhere"`}},
		{0, ``, outcome{3, "", "facteur: no answer from http://127.0.0.1"}},
	} {
		url, calls := serve(t, c.status, c.answer)
		got := facteur(t, "", words("send_email --idempotency-key k", url)...)
		expect(t, c.answer, got, c.want)
		if len(calls) != 1 || got.code == 1 && !json.Valid([]byte(got.stderr)) {
			t.Errorf("%d %s: %d attempts, stderr %q", c.status, c.answer, len(calls), got.stderr)
		}
	}
}

func TestHelpCompletionAndOtherCommands(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]outcome{
		"":                                   {0, "send_email", ""},
		"send-email --help":                  {0, "This is the parameter dry_run", ""},
		"help delete-inbox":                  {0, tools.Find("delete_inbox").Description, ""},
		"__complete list_threads --status o": {0, "open\nreplied\n", "NoFileComp"},
		"__complete mcp --toolsets core,d":   {0, "core,domains\n", "NoFileComp"},
		"completion bash":                    {0, "__start_facteur", ""},
		"admin":                              {0, "init", ""},
		"admin init":                         {1, "", "facteur: disk full\n"},
		"admin init now":                     {2, "", "facteur admin init --help"},
		"admin init --colour":                {2, "", "unknown flag"},
		"admin typo":                         {2, "", "unknown command"},
	} {
		expect(t, line, facteur(t, "", strings.Fields(line)...), want)
	}
}

func TestEveryToolHasHelpAndCompletesItsChoices(t *testing.T) {
	t.Parallel()
	list := facteur(t, "", "--help")
	for _, tool := range tools.All {
		expect(t, "the list", list, outcome{0, tool.Title, ""})
		help := facteur(t, "", tool.Name, "--help")
		parts := []string{tool.Description, "facteur " + tool.Name + " --json '{"}
		for _, param := range tool.Params {
			parts = append(parts, "--"+param.Flag+" ", strings.Join(param.Enum, ", "))
			if param.Enum != nil {
				offers := facteur(t, "", "__complete", tool.Name, "--"+param.Flag, "")
				expect(t, tool.Name+" --"+param.Flag, offers, outcome{0, strings.Join(param.Enum, "\n"), "NoFileComp"})
			}
		}
		for _, part := range parts {
			expect(t, tool.Name+" --help", help, outcome{0, cmp.Or(part, tool.Name), ""})
		}
	}
}
