package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/transport/cli"
)

func rpc(id int, method string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{}}`+"\n", id, method)
}

func TestTheBridgeAnswersEachCallAndNothingElse(t *testing.T) {
	t.Parallel()
	const unsupported = `{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"unsupported","data":{"supported":["2025-11-25"]}}}`
	for _, c := range []struct {
		status         int
		answer, passed string
	}{
		{200, `{"jsonrpc":"2.0","id":1,"result":{"n":1e400}}`, `"result":{"n":1e400}`},
		{400, unsupported, unsupported},
		{401, `{"error":{"code":"unauthorized","message":"No.","hint":"Get a key."}}`, `"message":"No. (code unauthorized)\nGet a key."`},
		{502, `<html>`, "answered HTTP 502"},
		{307, ``, "redirects to"},
		{200, `<html>`, `"code":-32603`},
		{0, ``, "no answer from http://127.0.0.1"},
	} {
		url, calls := serve(t, c.status, c.answer)
		got := facteur(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+rpc(1, "ping"), words("mcp --toolsets core,domains", url)...)
		if got.code != 0 || strings.Count(got.stdout, "\n") != 1 || !strings.Contains(got.stdout, c.passed) || len(calls) != 1 {
			t.Fatalf("%d %s: got %+v after %d requests, want %s after one", c.status, c.answer, got, len(calls), c.passed)
		}
		if asked := (<-calls).URL; asked.Path != "/mcp" || asked.Query().Get("toolsets") != "core,domains" {
			t.Errorf("asked for %s", asked)
		}
	}
	url, _ := serve(t, 200, "")
	expect(t, "not JSON", facteur(t, "hello\n", words("mcp", url)...), outcome{1, "", "read an MCP message"})
}

func TestTheBridgeRunsCallsAtOnceAndHangsUpOnACancelledOne(t *testing.T) {
	t.Parallel()
	waiting, hungUp := make(chan string, 1), make(chan struct{})
	srv := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch body, _ := io.ReadAll(r.Body); {
		case strings.Contains(string(body), "initialize"):
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-06-18"}}`)
		case strings.Contains(string(body), "ping"):
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":3,"result":{}}`)
		default:
			waiting <- r.Header.Get("Mcp-Protocol-Version")
			<-r.Context().Done()
			close(hungUp)
		}
	}))
	defer srv.Close()
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	root := &cobra.Command{Use: "facteur"}
	root.AddCommand(cli.MCPCommand())
	root.SetIn(stdin)
	root.SetOut(stdout)
	go func() {
		stdout.CloseWithError(fmt.Errorf("exit code %d", cli.Run(t.Context(), root, words("mcp", srv.URL))))
	}()
	lines := bufio.NewScanner(output)
	ask := func(id int, method string) {
		fmt.Fprint(input, rpc(id, method))
		if !lines.Scan() || !strings.Contains(lines.Text(), fmt.Sprintf(`"id":%d,"result"`, id)) {
			t.Fatalf("%s: got %q, %v", method, lines.Text(), lines.Err())
		}
	}

	ask(1, "initialize")
	fmt.Fprint(input, rpc(2, "tools/call"))
	if revision := <-waiting; revision != "2025-06-18" {
		t.Errorf("the call names the revision %q", revision)
	}
	ask(3, "ping")
	fmt.Fprintln(input, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	<-hungUp
	if input.Close() != nil || lines.Scan() || lines.Err().Error() != "exit code 0" {
		t.Errorf("after the cancellation: got %q, %v", lines.Text(), lines.Err())
	}
}
