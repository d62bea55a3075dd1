package apptest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Second}

// Args are a call's arguments.
type Args = map[string]any

// Client calls tools as one caller.
type Client struct {
	Server *Server
	Key    string
	Header http.Header // sent with every call
	MCP    bool        // call over MCP instead of HTTP
}

// Answer is a result or a refusal.
type Answer struct {
	Status        int
	Header        http.Header // nil over MCP
	Body          []byte      // the result
	Sentence      string      // its readable form, over MCP
	Code          tools.Code  // empty on success
	Message, Hint string
}

// Client returns a client that holds a key, or none.
func (s *Server) Client(key string) Client { return Client{Server: s, Key: key} }

// OverMCP returns the same caller on the other surface.
func (c Client) OverMCP() Client {
	c.MCP = true
	return c
}

// With returns the client with one more header.
func (c Client) With(name, value string) Client {
	header := http.Header{}
	maps.Copy(header, c.Header)
	header.Set(name, value)
	c.Header = header
	return c
}

// On returns the same caller at another node.
func (c Client) On(node *Server) Client {
	c.Server = node
	return c
}

// Try calls a tool and returns whatever it answers. args are Args, or a string to send as it is.
// It never stops the test, so any goroutine can use it.
func (c Client) Try(tool string, args any) Answer {
	t := c.Server.T
	t.Helper()
	body, isRaw := args.(string)
	if !isRaw {
		body = show(args)
	}
	call := c.overHTTP
	if c.MCP {
		call = c.overMCP
	}
	answer, err := call(tool, body)
	if err == nil {
		err = errors.Join(checkAnswer(tool, answer), noteRefusal(tool, answer.Code))
	}
	if err != nil {
		t.Errorf("%s: %v\n%.2000s", tool, err, answer.Body)
	}
	return answer
}

// Do calls a tool that must succeed.
func (c Client) Do(tool string, args any) Answer {
	c.Server.T.Helper()
	answer := c.Try(tool, args)
	if answer.Code != "" || answer.Status != http.StatusOK {
		c.Server.T.Fatalf("%s: refused with %s: %s", tool, answer.Code, answer.Message)
	}
	return answer
}

// Call calls a tool that must succeed, and returns its result.
func Call[T any](c interface{ client() Client }, tool string, args any) T {
	c.client().Server.T.Helper()
	return Decode[T](c.client().Server.T, c.client().Do(tool, args))
}

func (c Client) client() Client { return c }

// Decode returns an answer's result.
func Decode[T any](t testing.TB, answer Answer) T {
	t.Helper()
	var result T
	if err := json.Unmarshal(answer.Body, &result); err != nil {
		t.Errorf("read %.2000s: %v", answer.Body, err)
	}
	return result
}

// Refused calls a tool that must refuse with code.
func (c Client) Refused(code tools.Code, tool string, args any) Answer {
	c.Server.T.Helper()
	answer := c.Try(tool, args)
	if answer.Code != code {
		c.Server.T.Errorf("%s %.200s: got %q (%s), want %s", tool, show(args), answer.Code, answer.Message, code)
	}
	return answer
}

// Fetch makes any request with the client's headers. target is a path, or a link that the server gave out.
func (c Client) Fetch(method, target, body string) Answer {
	c.Server.T.Helper()
	answer, err := c.fetch(method, target, body)
	c.Server.Must(err)
	return answer
}

func (c Client) fetch(method, target, body string) (Answer, error) {
	url := c.Server.URL + strings.TrimPrefix(target, c.Server.Config.PublicURL.String())
	req, err := http.NewRequestWithContext(c.Server.T.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}
	maps.Copy(req.Header, c.Header)
	req.Host = cmp.Or(c.Header.Get("Host"), req.Host)
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return Answer{}, err
	}
	defer resp.Body.Close()
	answer := Answer{Status: resp.StatusCode, Header: resp.Header}
	answer.Body, err = io.ReadAll(resp.Body)
	var refused httpapi.Refusal
	if answer.Status != http.StatusOK && json.Unmarshal(answer.Body, &refused) == nil {
		answer.Code, answer.Message, answer.Hint = refused.Error.Code, refused.Error.Message, refused.Error.Hint
	}
	return answer, err
}

func (c Client) overHTTP(tool, args string) (Answer, error) {
	return c.fetch(http.MethodPost, "/v1/"+tool, args)
}

var refusalText = regexp.MustCompile(`(?s)^(.*) \(code (\w+)\)\n?(.*)$`)

func (c Client) overMCP(tool, args string) (Answer, error) {
	answer, err := c.fetch(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`","arguments":`+args+`}}`)
	if err != nil || answer.Status != http.StatusOK {
		return answer, err
	}
	var reply struct {
		Result struct {
			IsError           bool
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
		}
	}
	err = json.Unmarshal(answer.Body, &reply)
	result := reply.Result
	switch {
	case err == nil && result.IsError && len(result.Content) == 1 && refusalText.MatchString(result.Content[0].Text):
		parts := refusalText.FindStringSubmatch(result.Content[0].Text)
		return Answer{Body: answer.Body, Message: parts[1], Code: tools.Code(parts[2]), Hint: parts[3]}, nil
	case err == nil && !result.IsError && len(result.Content) == 2 && json.Valid([]byte(result.Content[1].Text)):
		return Answer{Status: http.StatusOK, Body: result.StructuredContent, Sentence: result.Content[0].Text}, nil
	}
	return answer, errors.Join(err, errors.New("neither a result in three forms nor a refusal"))
}

// Upload posts files, given as pairs of name and content, to an upload link.
func (c Client) Upload(link string, files ...string) Answer {
	c.Server.T.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for file := range slices.Chunk(files, 2) {
		part, err := form.CreateFormFile("file", file[0])
		c.Server.Must(err)
		fmt.Fprint(part, file[1])
	}
	c.Server.Must(form.Close())
	c.Key = ""
	return c.With("Content-Type", form.FormDataContentType()).Fetch(http.MethodPost, link, body.String())
}
