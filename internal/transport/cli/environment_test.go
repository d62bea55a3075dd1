package cli_test

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
)

// These tests change the process's environment and folder, so they cannot be parallel.

func isolate(t *testing.T, dotEnv string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range []string{"FACTEUR_KEY", "FACTEUR_URL", "LC_ALL", "LC_MESSAGES", "LANG"} {
		t.Setenv(name, "")
	}
	if err := os.WriteFile(".env", []byte(dotEnv), 0o600); err != nil {
		t.Fatal(err)
	}
}

type printed struct {
	Method, URL string
	Headers     map[string]string
	Body        map[string]any
}

func dryRun(t *testing.T, args ...string) printed {
	t.Helper()
	var request printed
	got := facteur(t, "", append(args, "--dry-run")...)
	if err := json.Unmarshal([]byte(got.stdout), &request); err != nil {
		t.Fatalf("%+v: %v", got, err)
	}
	return request
}

func TestTheKeyIsReadFromDotEnvAsPeopleWriteIt(t *testing.T) {
	url, calls := serve(t, http.StatusOK, "{}")
	for dotEnv, want := range map[string]string{ //nolint:gosec // made-up keys
		"FACTEUR_KEY=sak_1":                                       "Bearer sak_1",
		"export FACTEUR_KEY='sak_1'\n":                            "Bearer sak_1",
		"\uFEFFFACTEUR_KEY=\"sak_1\"\r\nOTHER=2\r\n":              "Bearer sak_1",
		"# keys\n\n  FACTEUR_KEY = sak_1  # mine\n":               "Bearer sak_1",
		"FACTEUR_KEY=sak_0\nFACTEUR_KEY=sak_1\n":                  "Bearer sak_1",
		"PASSED_THROUGH\nmy-app=\"open\nFACTEUR_KEY=sak_1\nA= #c": "Bearer sak_1",
		"#FACTEUR_KEY=sak_0\nOLD_FACTEUR_KEY=sak_0\n":             "",
	} {
		isolate(t, dotEnv)
		if got := facteur(t, "", words("list_inboxes", url)...); got.code != 0 {
			t.Fatalf("%q: %+v", dotEnv, got)
		}
		if got := (<-calls).Header.Get("Authorization"); got != want {
			t.Errorf("%q gave %q, want %q", dotEnv, got, want)
		}
	}
}

func TestTheFlagBeatsTheEnvironmentWhichBeatsDotEnv(t *testing.T) {
	isolate(t, "FACTEUR_KEY=sak_file\nFACTEUR_URL=http://file.test\n")
	goesTo := func(want string, flags ...string) {
		t.Helper()
		got := dryRun(t, append([]string{"list_inboxes"}, flags...)...)
		if got.URL != want+"/v1/list_inboxes" || got.Headers["Authorization"] != "Bearer ********" {
			t.Errorf("got %+v, want a masked call to %s", got, want)
		}
	}
	goesTo("http://file.test")
	t.Setenv("FACTEUR_KEY", "sak_env\n")
	goesTo("http://127.0.0.1:8787")
	url, calls := serve(t, http.StatusOK, "{}")
	t.Setenv("FACTEUR_URL", url+"//")
	goesTo("https://flag.test/mail", "--base-url", "https://flag.test/mail/")
	if got := facteur(t, "", "list_inboxes"); got.code != 0 {
		t.Fatalf("%+v", got)
	}
	if got := <-calls; got.Header.Get("Authorization") != "Bearer sak_env" || got.URL.Path != "/v1/list_inboxes" {
		t.Errorf("called %s with %v", got.URL, got.Header)
	}
}

func TestTheLanguageFollowsTheLocale(t *testing.T) {
	isolate(t, "")
	for _, c := range []struct{ name, locale, want string }{
		{"LANG", "", "en"},
		{"LANG", "fr_FR.UTF-8", "fr, en;q=0.5"},
		{"LC_MESSAGES", "de_DE@euro", "de, en;q=0.5"},
		{"LC_ALL", "C.UTF-8", "en"},
		{"LC_ALL", "POSIX", "en"},
	} {
		t.Setenv(c.name, c.locale)
		if got := dryRun(t, "list_inboxes").Headers["Accept-Language"]; got != c.want {
			t.Errorf("%s=%s gave %q, want %q", c.name, c.locale, got, c.want)
		}
	}
}

func FuzzNoDotEnvHidesTheLastKey(f *testing.F) {
	f.Add("export A='b' # c\nD=\"${A}\\n\"\nE: f")
	f.Fuzz(func(t *testing.T, others string) {
		isolate(t, others+"\nFACTEUR_KEY=sak_1\n")
		if dryRun(t, "list_inboxes", "--base-url", "http://flag.test").Headers["Authorization"] == "" {
			t.Error("the key was not found")
		}
	})
}

func FuzzTextArrivesAsTyped(f *testing.F) {
	f.Add(`<a href="x">\u003c</a>`)
	f.Add("- a=b\n--\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		args := []string{"send_email", "--text", text}
		if strings.HasPrefix(text, "--") {
			args = []string{"send_email", "--text=" + text}
		}
		if got := dryRun(t, args...).Body["text"]; got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestTheBridgeAsksForTheLocalesLanguageOnlyWithoutAKey(t *testing.T) {
	url, calls := serve(t, http.StatusOK, `{"jsonrpc":"2.0","id":1,"result":{}}`)
	for dotEnv, want := range map[string]string{"": "en", "FACTEUR_KEY=sak_1": ""} {
		isolate(t, dotEnv)
		facteur(t, rpc(1, "ping"), words("mcp", url)...)
		if got := (<-calls).Header.Get("Accept-Language"); got != want {
			t.Errorf("with %q, asked for %q, want %q", dotEnv, got, want)
		}
	}
}
