package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// bridged is the official client, talking to `facteur mcp`.
type bridged struct {
	*sdk.ClientSession
	m *machine
}

func (m *machine) bridge(script, revision string) (bridged, error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(m.t.Context(),
		&sdk.CommandTransport{Command: m.shell(script)}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	return bridged{session, m}, err
}

// call returns the text of a result, or of an error.
func (b bridged) call(tool string, arguments apptest.Args) string {
	result, err := b.CallTool(b.m.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error()
	}
	return result.Content[len(result.Content)-1].(*sdk.TextContent).Text
}

func TestAStdioClientRunsTheLoopThroughTheBridge(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.serve()
	var sessions []bridged
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		m.source(fmt.Sprintf(`eval "$(facteur admin init --human marie@home.test --inbox agent%s)"`, revision))
		b, err := m.bridge("exec facteur mcp --toolsets core", revision)
		m.must(err)
		sessions = append(sessions, b)
		apptest.Equal(t, "revision", b.InitializeResult().ProtocolVersion, revision)
		apptest.Contains(t, "instructions", b.InitializeResult().Instructions, "wait_for_message")
		listed := map[string]bool{}
		for tool, err := range b.Tools(t.Context(), nil) {
			m.must(err)
			listed[tool.Name] = true
		}
		apptest.Equal(t, "core tools alone", []bool{listed["send_email"], listed["create_inbox"]}, []bool{true, false})

		awaited := make(chan string)
		go func() {
			awaited <- b.call("wait_for_message", apptest.Args{"from": "reply@sandbox.test", "timeout_seconds": 50})
		}()
		inbox := strings.TrimSpace(m.exits(0, "echo $FACTEUR_INBOX"))
		b.call("send_email", apptest.Args{"inbox_id": inbox, "to": "reply@sandbox.test", "subject": "Hello", "text": "Anyone there?"})
		apptest.Contains(t, "the wait, which the send has overtaken", <-awaited, "I got your message")
		apptest.Contains(t, "refusal", b.call("list_keys", nil), "(code forbidden)")
	}

	_, err := m.bridge("FACTEUR_KEY=sak_wrong exec facteur mcp", "")
	apptest.Contains(t, "a wrong key", fmt.Sprint(err), "(code unauthorized)")
	m.must(s.end(syscall.SIGTERM))
	for _, b := range sessions {
		for range 2 { // the first failure has not ended the bridge
			apptest.Contains(t, "with the server down", b.call("inbox_status", nil), "no answer from http://"+s.http, "start `facteur serve`")
		}
		m.must(b.Close())
	}
}
