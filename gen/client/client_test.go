package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/client"
	"github.com/facteur-mail/facteur/gen/tools"
)

func serve(t *testing.T, handler http.HandlerFunc) *client.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return client.New(server.URL, "")
}

func TestEveryToolHasAMethodThatSendsItsExampleUnchanged(t *testing.T) {
	t.Parallel()
	sent := make(chan []any, 1)
	facteur := reflect.ValueOf(serve(t, func(w http.ResponseWriter, r *http.Request) {
		var args any
		_ = json.NewDecoder(r.Body).Decode(&args) // nil is no tool's example
		sent <- []any{r.URL.Path, args}
		fmt.Fprint(w, "{}")
	}))
	methods := map[string]reflect.Value{}
	for method, value := range facteur.Methods() {
		methods[strings.ToLower(method.Name)] = value
	}
	for _, tool := range tools.All {
		var example any
		method, in := methods[strings.ReplaceAll(tool.Name, "_", "")], []reflect.Value{reflect.ValueOf(t.Context())}
		err := json.Unmarshal(tool.Example, &example)
		if len(tool.Params) > 0 {
			args := reflect.New(method.Type().In(1))
			err, in = json.Unmarshal(tool.Example, args.Interface()), append(in, args.Elem())
		}
		if failed := method.Call(in)[1]; err != nil || !failed.IsNil() {
			t.Fatalf("%s: %v, %v", tool.Name, err, failed)
		}
		if got, want := <-sent, []any{"/v1/" + tool.Name, example}; !reflect.DeepEqual(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	}
}

func TestAnEmptyListIsSentAndANilOneIsNot(t *testing.T) {
	t.Parallel()
	empty, _ := json.Marshal(client.UpdateInboxArgs{Aliases: []string{}})
	absent, _ := json.Marshal(client.UpdateInboxArgs{})
	if !strings.Contains(string(empty), `"aliases":[]`) || strings.Contains(string(absent), "aliases") {
		t.Errorf("empty: %s, nil: %s", empty, absent)
	}
}

func TestAProxysErrorIsNoRefusal(t *testing.T) {
	t.Parallel()
	_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<h1>Bad gateway</h1>", http.StatusBadGateway)
	}).ListInboxes(t.Context(), client.ListInboxesArgs{})
	if _, refused := errors.AsType[*client.Refusal](err); refused || !strings.Contains(fmt.Sprint(err), "list_inboxes: HTTP 502") {
		t.Errorf("got %v", err)
	}
}
