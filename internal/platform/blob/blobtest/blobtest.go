// Package blobtest is a bucket on loopback that a test can look into, break and stall.
package blobtest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The key that the bucket takes.
const (
	AccessKey = "TESTACCESSKEY"
	SecretKey = "test/secret+of-the-bucket"
)

// Server is one bucket, named mail.
type Server struct {
	url     string
	mu      sync.Mutex
	objects map[string]string
	hook    Hook
}

// A Hook stands in for the bucket's answer to a request. It calls serve if the request is to take effect.
type Hook func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc)

// Down is the Hook of an outage.
func Down(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
	refuse(w, http.StatusServiceUnavailable, "ServiceUnavailable", "")
}

// Start starts an empty bucket, which stops with the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{objects: map[string]string{}}
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

// Settings point a server at the bucket.
func (s *Server) Settings() []string {
	return []string{"S3_URL=" + s.url + "/mail", "S3_ACCESS_KEY=" + AccessKey, "S3_SECRET_KEY=" + SecretKey, "S3_REGION=test"}
}

// Intercept sets the hook, or with nil ends it.
func (s *Server) Intercept(hook Hook) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// Objects returns the contents by path.
func (s *Server) Objects() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.objects)
}

// Set writes an object behind the server's back.
func (s *Server) Set(path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[path] = content
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	hook := s.hook
	s.mu.Unlock()
	if hook == nil {
		s.serve(w, r)
		return
	}
	hook(w, r, s.serve)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a part of one fails its digest
	digest := sha256.Sum256(body)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch content, found := s.objects[r.URL.Path]; {
	case !strings.Contains(r.Header.Get("Authorization"), "Credential="+AccessKey+"/"):
		refuse(w, http.StatusForbidden, "InvalidAccessKeyId", r.Header.Get("Authorization"))
	case !strings.HasPrefix(r.URL.Path, "/mail/"):
		refuse(w, http.StatusNotFound, "NoSuchBucket", "")
	case r.Method == http.MethodPut && r.Header.Get("X-Amz-Content-Sha256") != hex.EncodeToString(digest[:]):
		refuse(w, http.StatusBadRequest, "XAmzContentSHA256Mismatch", "")
	case r.Method == http.MethodPut:
		s.objects[r.URL.Path] = string(body)
	case r.Method == http.MethodDelete:
		delete(s.objects, r.URL.Path)
		w.WriteHeader(http.StatusNoContent)
	case !found:
		refuse(w, http.StatusNotFound, "NoSuchKey", "")
	default:
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
		fmt.Fprint(w, content)
	}
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message) //nolint:gosec // for a test's client
}
