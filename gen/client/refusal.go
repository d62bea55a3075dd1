package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Refusal is the server's no. Any other error of a call leaves its outcome unknown.
//
//	if errors.Is(err, client.CodeRecipientSuppressed) { … }
//	if refusal, ok := errors.AsType[*client.Refusal](err); ok { time.Sleep(refusal.RetryAfter) }
//
//nolint:errname // the API's own word
type Refusal struct {
	Code       Code          `json:"code"`
	Message    string        `json:"message"` // what is wrong
	Hint       string        `json:"hint"`    // what to do next
	Status     int           `json:"-"`
	RetryAfter time.Duration `json:"-"` // zero unless the server asks for a pause
	RequestID  string        `json:"-"` // names the call in the server's log
}

func (r *Refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s %s", string(r.Code), r.Message, r.Hint))
}

// Unwrap lets [errors.Is] match the code.
func (r *Refusal) Unwrap() error { return r.Code }

// Temporary reports whether the same call can succeed later: a limit was reached, or a server failed.
func (r *Refusal) Temporary() bool {
	return r.Status == http.StatusTooManyRequests || r.Status >= http.StatusInternalServerError
}

func (c Code) Error() string { return string(c) }

func readRefusal(resp *http.Response) error {
	var body struct{ Error Refusal }
	if json.NewDecoder(resp.Body).Decode(&body) != nil || body.Error.Code == "" {
		return fmt.Errorf("HTTP %s, which is not an answer of Facteur", resp.Status)
	}
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")) // zero when absent
	body.Error.Status, body.Error.RetryAfter = resp.StatusCode, time.Duration(seconds)*time.Second
	body.Error.RequestID = resp.Header.Get("X-Request-Id")
	return &body.Error
}
