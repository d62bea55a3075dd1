package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Time for the calls under way once the input has ended: enough for a send, but a wait must not keep an orphan alive.
const lastCalls = 5 * time.Second

// A bridge passes a local MCP client's calls to a server, and the answers back, unchanged. The server keeps no session,
// so each call is sent alone, and the failure of one leaves the others be.
type bridge struct {
	client   sdk.Connection
	log      io.Writer
	endpoint string
	headers  map[string]string
	network  http.RoundTripper

	revision atomic.Pointer[string] // as initialize settled it; later revisions name theirs in each call
	cancels  sync.Map               // by the id of a call under way
}

// run ends with the client's input.
func (b *bridge) run(ctx context.Context) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	var calls sync.WaitGroup
	err := b.dispatch(ctx, &calls)
	defer time.AfterFunc(lastCalls, abandon).Stop()
	calls.Wait()
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return fmt.Errorf("read an MCP message from standard input: %w", err)
}

// dispatch drops any notification but a cancellation, since the others concern a session.
func (b *bridge) dispatch(ctx context.Context, calls *sync.WaitGroup) error {
	for {
		message, err := b.client.Read(ctx)
		if err != nil {
			return err
		}
		switch request, isRequest := message.(*jsonrpc.Request); {
		case isRequest && request.IsCall():
			call, cancel := context.WithCancel(ctx)
			b.cancels.Store(request.ID, cancel)
			calls.Go(func() {
				defer cancel()
				b.answer(call, request)
			})
		case isRequest && request.Method == "notifications/cancelled":
			b.cancel(request.Params)
		}
	}
}

// cancel hangs up on a call, which is how the server learns of it.
func (b *bridge) cancel(params json.RawMessage) {
	var cancelled sdk.CancelledParams
	_ = json.Unmarshal(params, &cancelled) // a faulty cancellation names no call, and is ignored
	id, _ := jsonrpc.MakeID(cancelled.RequestID)
	if cancel, underWay := b.cancels.Load(id); underWay {
		cancel.(context.CancelFunc)()
	}
}

func (b *bridge) answer(ctx context.Context, call *jsonrpc.Request) {
	response, err := b.forward(ctx, call)
	b.cancels.Delete(call.ID)
	if ctx.Err() != nil { // a cancelled call gets no answer
		return
	}
	if failure, ours := errors.AsType[*url.Error](err); ours {
		err = failure.Err // RoundTrip's words, without the SDK's
	}
	if err != nil {
		fmt.Fprintf(b.log, "facteur: %s: %s\n", call.Method, escapeControls(err.Error()))
		response = &jsonrpc.Response{ID: call.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}}
	}
	var settled struct{ ProtocolVersion string }
	if call.Method == "initialize" && json.Unmarshal(response.Result, &settled) == nil {
		b.revision.Store(&settled.ProtocolVersion)
	}
	_ = b.client.Write(ctx, response) // a client that has gone has closed the input too
}

// forward returns a call's response, and passes on the notifications that come before it.
func (b *bridge) forward(ctx context.Context, call *jsonrpc.Request) (*jsonrpc.Response, error) {
	server, err := (&sdk.StreamableClientTransport{Endpoint: b.endpoint, HTTPClient: &http.Client{Transport: b}, MaxRetries: -1}).Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer server.Close() //nolint:errcheck // it has no session to end
	for err = server.Write(ctx, call); err == nil; {
		var message jsonrpc.Message
		if message, err = server.Read(ctx); err != nil {
			break
		}
		if response, isResponse := message.(*jsonrpc.Response); isResponse {
			return response, nil
		}
		err = b.client.Write(ctx, message)
	}
	return nil, err
}

// RoundTrip adds the key to the SDK's requests, and words their failures as the other commands do.
func (b *bridge) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, value := range b.headers {
		req.Header.Set(name, value)
	}
	const revisionHeader = "Mcp-Protocol-Version"
	if revision := b.revision.Load(); revision != nil && req.Header.Get(revisionHeader) == "" {
		req.Header.Set(revisionHeader, *revision)
	}
	resp, err := b.network.RoundTrip(req)
	if err != nil {
		return nil, unanswered(req, err)
	}
	resp.Header.Del("Mcp-Session-Id") // or the SDK would spend a request on ending it
	if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	body, err := io.ReadAll(resp.Body)
	if err = errors.Join(err, resp.Body.Close()); err != nil {
		return nil, unanswered(req, err)
	}
	if _, err := jsonrpc.DecodeMessage(body); err != nil {
		return nil, notAResult(resp, body)
	}
	// A JSON-RPC error is the client's to read: it may list the revisions to try instead.
	resp.StatusCode, resp.Body = http.StatusOK, io.NopCloser(bytes.NewReader(body))
	return resp, nil
}
