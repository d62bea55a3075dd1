package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/facteur-mail/facteur/gen/tools"
)

const (
	idempotencyKey = "idempotency_key"
	maxInput       = 16 << 20 // far past the server's 1 MiB, but an endless pipe stops
)

// A request is a call that is ready to leave. As JSON, it is what --dry-run prints.
type request struct {
	Method  string                     `json:"method"`
	URL     string                     `json:"url"`
	Headers map[string]string          `json:"headers"`
	Body    map[string]json.RawMessage `json:"body"`
}

// newRequest returns the call of a tool on the server that the flag or the environment names.
func newRequest(baseURLFlag string, tool *tools.Tool, body map[string]json.RawMessage) (*request, error) {
	base, key, err := server(baseURLFlag)
	if err != nil {
		return nil, failureError{exitUsage, err}
	}
	req := &request{Method: http.MethodPost, URL: base.JoinPath("v1", tool.Name).String(), Headers: identity(key), Body: body}
	maps.Copy(req.Headers, map[string]string{"Accept": "application/json", "Accept-Language": AcceptLanguage(), "Content-Type": "application/json"})
	if slices.ContainsFunc(tool.Params, func(p tools.Param) bool { return p.Name == idempotencyKey }) {
		req.moveIdempotencyKey()
	}
	return req, nil
}

// identity returns the headers that say who calls.
func identity(key string) map[string]string {
	headers := map[string]string{"User-Agent": "facteur-cli/" + tools.Version}
	if key != "" {
		headers["Authorization"] = "Bearer " + key
	}
	return headers
}

func (r *request) send(ctx context.Context) (result []byte, err error) {
	payload, err := encode(r.Body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	for name, value := range r.Headers {
		req.Header.Set(name, value)
	}
	return fetch(req, callTimeout)
}

// encode leaves < > & alone: escaped, an HTML body would take far more of the server's size limit.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// body returns the arguments of --json, overridden by the other flags.
func (inv *invocation) body(cmd *cobra.Command) (body map[string]json.RawMessage, err error) {
	body = map[string]json.RawMessage{}
	if cmd.Flags().Changed("json") {
		if body, err = readArguments(inv.json, cmd.InOrStdin()); err != nil {
			return nil, fmt.Errorf("--json: %w", err)
		}
	}
	for _, arg := range inv.arguments {
		if arg.value == nil {
			continue
		}
		if body[arg.param.Name], err = encode(arg.value); err != nil {
			return nil, fmt.Errorf("--%s: %w", arg.param.Flag, err)
		}
	}
	return body, nil
}

func readArguments(flag string, stdin io.Reader) (map[string]json.RawMessage, error) {
	if flag != "-" {
		return parseObject([]byte(flag))
	}
	text, err := io.ReadAll(io.LimitReader(stdin, maxInput+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxInput {
		return nil, errors.New("standard input is too large")
	}
	return parseObject(text)
}

// moveIdempotencyKey leaves in the body a key that a header would alter or drop, for the server to judge.
func (r *request) moveIdempotencyKey() {
	var key string
	if json.Unmarshal(r.Body[idempotencyKey], &key) == nil && key != "" && key == strings.TrimSpace(key) && httpguts.ValidHeaderFieldValue(key) {
		r.Headers["Idempotency-Key"] = key
		delete(r.Body, idempotencyKey)
	}
}

func (r request) print(out io.Writer) error {
	if r.Headers = maps.Clone(r.Headers); r.Headers["Authorization"] != "" {
		r.Headers["Authorization"] = "Bearer ********"
	}
	text, err := encode(r)
	if err != nil {
		return err
	}
	return printJSON(out, text)
}
