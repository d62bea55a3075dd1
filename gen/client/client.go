// Package client calls the tools of a Facteur server, and verifies its webhooks.
//
//	facteur := client.New("http://127.0.0.1:8787", key)
//	arrivals, err := facteur.WaitForMessage(ctx, client.WaitForMessageArgs{TimeoutSeconds: new(55)})
//
// Each tool is a method. A call is made once, and never retried. When the server says no, the error is a [*Refusal].
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// The server gives up on a call after 70 seconds.
const timeout = 90 * time.Second

// Client calls tools as the holder of one key. It is safe for concurrent use once its fields are set.
type Client struct {
	HTTP     *http.Client
	Language Language // of the sentences in refusals and results; by default, the space's

	url, key string
}

// New returns a client of the server at url. The key may be empty for [Client.SignUp].
func New(url, key string) *Client {
	return &Client{HTTP: &http.Client{Timeout: timeout}, url: strings.TrimRight(url, "/"), key: key}
}

func call[Result any](ctx context.Context, c *Client, tool string, args any) (*Result, error) {
	resp, err := c.post(ctx, tool, args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tool, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %w", tool, readRefusal(resp))
	}
	result := new(Result)
	if err := json.NewDecoder(resp.Body).Decode(result); err != nil {
		return nil, fmt.Errorf("%s: read the result: %w", tool, err)
	}
	return result, nil
}

func (c *Client) post(ctx context.Context, tool string, args any) (*http.Response, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // or each < of an HTML mail would count six times against the size limit
	if err := encoder.Encode(args); err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/v1/"+tool, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	if c.Language != "" {
		req.Header.Set("Accept-Language", string(c.Language))
	}
	return c.HTTP.Do(req)
}
