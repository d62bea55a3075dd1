package mcp

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// From this revision on there is no initialize, and the SDK's answers are the ones that clients expect.
const sessionlessRevision = "2026-07-28"

// methods are those that the SDK is left to answer on the earlier revisions.
var methods = []string{
	"initialize", "ping", "server/discover", "tools/list", "tools/call",
	"resources/list", "resources/templates/list", "resources/read", "prompts/list", "logging/setLevel",
}

// answerWithoutSession answers what is not a POST: there is no stream to open, and no session to end.
func answerWithoutSession(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodDelete {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Allow", "POST, DELETE")
	w.WriteHeader(http.StatusMethodNotAllowed)
}

// screen reports whether a request goes on to the SDK. It gives a JSON-RPC error where the SDK would give plain text,
// which a client takes for a broken connection.
func screen(w http.ResponseWriter, r *http.Request, body []byte) bool {
	var request struct { // left empty by a batch
		ID     json.RawMessage
		Method string
	}
	_, malformed := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &request))
	isCall := request.ID != nil && request.Method != ""
	switch {
	case malformed:
		fail(w, http.StatusBadRequest, nil, jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "Parse error"})
		return false
	case isCall && !slices.Contains(methods, request.Method) && r.Header.Get("Mcp-Protocol-Version") < sessionlessRevision:
		fail(w, http.StatusOK, request.ID, jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"})
		return false
	case request.Method == "initialize":
		w.Header().Set("Mcp-Session-Id", secret.Random()) // for clients that expect one; nothing checks it
	}
	return true
}

func fail(w http.ResponseWriter, status int, id json.RawMessage, failure jsonrpc.Error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": failure}) // nobody is left to tell
}
