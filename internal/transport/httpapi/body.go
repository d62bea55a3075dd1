package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

// decode reads a call's arguments. An empty or null body has none.
func decode(w http.ResponseWriter, r *http.Request) (map[string]any, error) {
	body, err := ReadBody(w, r)
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	if len(bytes.TrimSpace(body)) == 0 {
		return values, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber() // a caller's metadata comes back digit for digit
	if err := decoder.Decode(&values); err != nil || len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0 {
		return nil, refusal.Invalid("", "body")
	}
	if values == nil {
		return map[string]any{}, nil
	}
	return values, nil
}

// ReadBody reads a JSON body of at most MaxBody bytes, without the byte-order mark that Windows tools put first.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if err != nil {
		return nil, Unreadable(err, "body")
	}
	if !utf8.Valid(body) { // decoding would put U+FFFD in someone's mail
		return nil, refusal.Invalid("", "encoding")
	}
	return bytes.TrimPrefix(body, []byte("\ufeff")), nil
}

// Unreadable returns the refusal of a body that could not be read. problem words one that is simply malformed.
func Unreadable(err error, problem string) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal.New(tools.PayloadTooLarge)
	}
	if refused, noRoom := refusal.From(err); noRoom {
		return refused
	}
	return refusal.Invalid("", problem)
}
