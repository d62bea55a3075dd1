package mcp_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

// BenchmarkCall makes the same calls by both doors, so that the difference is what MCP adds.
func BenchmarkCall(b *testing.B) {
	srv := apptest.Start(b)
	ada := srv.Init("ada")
	for range 20 {
		srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: strings.Repeat("A line of some length, as in a letter.\n", 100)})
	}
	for _, call := range []struct{ tool, arguments string }{
		{"list_threads", `{"limit":20}`},
		{"get_message", fmt.Sprintf(`{"message_id":%q}`, ada.Latest().ID)},
	} {
		b.Run(call.tool+"/HTTP", func(b *testing.B) { repeat(b, ada.Client, "/v1/"+call.tool, call.arguments) })
		b.Run(call.tool+"/MCP", func(b *testing.B) { repeat(b, ada.Client, "/mcp", toolCall("1", call.tool, call.arguments)) })
	}
}

func toolCall(id, tool, arguments string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`
}

// repeat also reports the CPU time of this process, which leaves out the database.
func repeat(b *testing.B, c apptest.Client, path, body string) {
	b.ReportAllocs()
	start, size := cpuTime(b), int64(0)
	for b.Loop() {
		req, err := http.NewRequestWithContext(b.Context(), http.MethodPost, c.Server.URL+path, strings.NewReader(body))
		c.Server.Must(err)
		req.Header = http.Header{"Authorization": {"Bearer " + c.Key}, "Content-Type": {"application/json"}}
		resp, err := http.DefaultClient.Do(req)
		c.Server.Must(err)
		size, err = io.Copy(io.Discard, resp.Body)
		if resp.Body.Close() != nil || err != nil || resp.StatusCode != http.StatusOK {
			b.Fatal(resp.Status, err)
		}
	}
	b.ReportMetric(float64((cpuTime(b)-start).Microseconds())/float64(b.N), "cpu-µs/op")
	b.ReportMetric(float64(size), "B/answer")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
