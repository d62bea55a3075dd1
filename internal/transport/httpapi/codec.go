package httpapi

import (
	"io"
	"net/http"
	"strconv"

	"github.com/oapi-codegen/runtime"
	"github.com/segmentio/encoding/json"
)

// The generated code has one codec for the process, which can be set only before anything runs.
func init() { runtime.SetJSONCodec(codec{}) }

// codec is the strict server's JSON, which is faster than the standard library's. It reads only what the gate has checked.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)         { return json.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error    { return json.Unmarshal(data, v) }
func (codec) MarshalWrite(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) }

func (codec) UnmarshalRead(r io.Reader, v any) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

// encode writes checked arguments for the strict server, with the keys of every object in order.
func encode(values map[string]any) ([]byte, error) { return json.Append(nil, values, json.SortMapKeys) }

// sized gives the strict server's answer, which is one write, its length. Sent in chunks, it would take one more packet.
type sized struct{ http.ResponseWriter }

func (w sized) WriteHeader(status int) {
	if status != http.StatusOK {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w sized) Write(answer []byte) (int, error) {
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	return w.ResponseWriter.Write(answer)
}
