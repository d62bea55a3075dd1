// Package requestid names each request, so that an answer can be matched with its lines in the log.
package requestid

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"log/slog"
)

type key struct{}

// New returns a context with a fresh id. A caller's own id is never used: it could pass for another's in the log.
func New(ctx context.Context) context.Context {
	var random [8]byte
	rand.Read(random[:])
	return context.WithValue(ctx, key{}, hex.EncodeToString(random[:]))
}

// From returns a context's id, or nothing outside a request.
func From(ctx context.Context) string {
	id, _ := ctx.Value(key{}).(string)
	return id
}

// Logger returns a logger that adds the id to whatever is logged with a request's context.
func Logger(log *slog.Logger) *slog.Logger { return slog.New(handler{log.Handler()}) }

type handler struct{ slog.Handler }

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if id := From(ctx); id != "" {
		record = record.Clone()
		record.AddAttrs(slog.String("request", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs)}
}
func (h handler) WithGroup(name string) slog.Handler { return handler{h.Handler.WithGroup(name)} }
