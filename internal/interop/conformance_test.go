//go:build interop

package interop_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// The scenarios that cannot apply. Any other must pass, so one that a later suite adds is run.
var (
	// Each asks for a tool, resource or prompt that only the suite's sample server has, such as test_image_content.
	needFixtures = strings.Fields(`
		tools-call-simple-text tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content
		tools-call-with-logging tools-call-with-progress tools-call-sampling tools-call-elicitation json-schema-2020-12
		elicitation-sep1034-defaults elicitation-sep1330-enums server-sse-polling
		resources-read-text resources-read-binary resources-templates-read
		prompts-get-simple prompts-get-with-args prompts-get-embedded-resource prompts-get-with-image`)
	// Each uses an optional capability that Facteur does not declare.
	needCapabilities = strings.Fields("completion-complete resources-subscribe resources-unsubscribe")
)

func TestTheConformanceSuitePasses(t *testing.T) {
	t.Parallel()
	suite := func(args ...string) string {
		return run(t, command(t, node, append([]string{"node_modules/.bin/conformance"}, args...)...))
	}
	endpoint := withKey(t, apptest.Sandbox(t).Init("ada").Human()) + "/mcp"
	var passed []string
	for _, listed := range regexp.MustCompile(`(?m)^  - (\S+)`).FindAllStringSubmatch(suite("list", "--server"), -1) {
		if scenario := listed[1]; !slices.Contains(needFixtures, scenario) && !slices.Contains(needCapabilities, scenario) {
			apptest.Contains(t, scenario, suite("server", "--url", endpoint, "--scenario", scenario), " 0 failed, 0 warnings")
			passed = append(passed, scenario)
		}
	}
	apptest.Contains(t, "scenarios run", strings.Join(passed, " "), "server-initialize", "tools-list", "dns-rebinding-protection")
	t.Log("passed:", passed)
}

// withKey returns the URL of a proxy that adds the agent's key: the suite sends none, and would see only sign_up.
func withKey(t *testing.T, agent apptest.Agent) string {
	t.Helper()
	target, err := url.Parse(agent.Server.URL)
	agent.Server.Must(err)
	proxy := httputil.NewSingleHostReverseProxy(target) // it keeps the Host header
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+agent.Key)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}
