package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"syscall"
	"time"

	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

const callTimeout = 90 * time.Second // a tool may wait 55 s for mail

// A refusedError is the server's refusal, with the document that it came in.
type refusedError struct {
	httpapi.Refusal
	document []byte
}

func (r *refusedError) Error() string { return r.String() }

// fetch returns the result of a request. It makes exactly one attempt: the caller knows whether another is safe.
func fetch(req *http.Request, timeout time.Duration) (result []byte, err error) {
	client := http.Client{
		Timeout: timeout,
		// On a reused connection, net/http would repeat a request that has an Idempotency-Key.
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ExpectContinueTimeout: time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, unanswered(req, errors.Unwrap(err)) // without the URL
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, unanswered(req, err)
	}
	if _, err := parseObject(body); err != nil || resp.StatusCode/100 != 2 {
		return nil, notAResult(resp, body)
	}
	return body, nil
}

func unanswered(req *http.Request, cause error) error {
	if errors.Is(cause, syscall.ECONNREFUSED) {
		cause = fmt.Errorf("%w; start `facteur serve`, or set FACTEUR_URL", cause)
	}
	return failureError{exitNoAnswer, fmt.Errorf("no answer from %s: %w", origin(req), cause)}
}

// notAResult says what an answer is instead.
func notAResult(resp *http.Response, body []byte) error {
	refused := &refusedError{document: body}
	if json.Unmarshal(body, &refused.Refusal) == nil && refused.Refusal.Error.Code != "" && resp.StatusCode >= http.StatusBadRequest {
		return refused
	}
	err := fmt.Errorf("%s answered HTTP %d, with neither a result nor a refusal", origin(resp.Request), resp.StatusCode)
	if target := resp.Header.Get("Location"); target != "" {
		err = fmt.Errorf("%s redirects to %q: set FACTEUR_URL to the server's own address", origin(resp.Request), target)
	}
	return failureError{exitNoAnswer, err}
}

// origin names the server without the path, which in an upload link is a credential.
func origin(req *http.Request) string { return req.URL.Scheme + "://" + req.URL.Host }
