package mcp

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
)

// A splicer keeps the tools' results out of the SDK, which would scan each of their bytes four times more as it wraps
// one encoding in another, at twice the cost of the call itself. The SDK is given short stand-ins, and the splicer puts
// the results in their place as the answer leaves.
type splicer struct {
	http.ResponseWriter
	buffers *sync.Pool
	mark    string // begins each stand-in; random, so that nothing echoed from the request can pass for one

	mu     sync.Mutex // the calls of a batch run at once
	pieces []piece
}

// A piece is JSON, which goes out as it is or as the text of a string.
type piece struct {
	json   string
	quoted bool
}

func newSplicer(w http.ResponseWriter, buffers *sync.Pool) *splicer {
	return &splicer{ResponseWriter: w, buffers: buffers, mark: rand.Text()}
}

// standIn returns a string that the client will see as the piece.
func (s *splicer) standIn(p piece) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pieces = append(s.pieces, p)
	return s.mark + strconv.Itoa(len(s.pieces)-1)
}

// Write relies on the SDK writing a JSON answer whole.
func (s *splicer) Write(answer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pieces) == 0 {
		return s.ResponseWriter.Write(answer)
	}
	out := s.buffers.Get().(*bytes.Buffer)
	defer s.buffers.Put(out)
	out.Reset()
	if err := s.splice(out, answer); err != nil {
		return 0, err
	}
	s.Header().Set("Content-Length", strconv.Itoa(out.Len())) // chunks would take one more system call
	_, err := s.ResponseWriter.Write(out.Bytes())
	return len(answer), err
}

func (s *splicer) splice(out *bytes.Buffer, answer []byte) error {
	for {
		before, after, found := bytes.Cut(answer, []byte(`"`+s.mark))
		if out.Write(before); !found {
			return nil
		}
		number, rest, _ := bytes.Cut(after, []byte(`"`))
		i, err := strconv.Atoi(string(number))
		if err == nil {
			err = s.pieces[i].writeTo(out)
		}
		if err != nil {
			return err
		}
		answer = rest
	}
}

func (p piece) writeTo(out *bytes.Buffer) error {
	if !p.quoted {
		_, err := out.WriteString(p.json)
		return err
	}
	if err := json.NewEncoder(out).Encode(p.json); err != nil {
		return err
	}
	out.Truncate(out.Len() - len("\n")) // some clients read an answer as one line
	return nil
}

// Unwrap lets the SDK flush a stream of events.
func (s *splicer) Unwrap() http.ResponseWriter { return s.ResponseWriter }
