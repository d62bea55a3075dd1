package dav

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-webdav"

	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/calendar"
)

// dialect is what differs between CalDAV and CardDAV.
type dialect struct {
	namespace, mediaType string
	noun                 string // of its collection and reports
	data                 string
}

func dialectOf(kind calendar.CollectionKind) dialect {
	if kind == calendar.Events {
		return dialect{nsCalDAV, "text/calendar", "calendar", "calendar-data"}
	}
	return dialect{nsCardDAV, "text/vcard", "addressbook", "address-data"}
}

func (d dialect) name(local string) xml.Name { return xml.Name{Space: d.namespace, Local: local} }

func etag(o calendar.Object) string { return `"` + o.Etag + `"` }

func (x *exchange) get(ctx context.Context) error {
	o, err := x.Get(ctx, x.DB.Session, x.name)
	if err != nil || !o.Exists() {
		return cmp.Or(err, x.missing())
	}
	mediaType := dialectOf(x.Kind).mediaType
	if utf8.Valid(o.Content) {
		mediaType += "; charset=utf-8"
	}
	x.w.Header().Set("Content-Type", mediaType)
	x.w.Header().Set("ETag", etag(o))
	http.ServeContent(x.w, x.r, "", o.ModifiedAt, bytes.NewReader(o.Content))
	return nil
}

func (x *exchange) put(ctx context.Context) error {
	content, err := io.ReadAll(io.LimitReader(x.r.Body, calendar.MaxObjectSize+1))
	if err != nil {
		return unreadable(err)
	}
	var before, after calendar.Object
	err = x.write(ctx, func(tx *store.Tx) (err error) {
		if before, err = x.current(ctx, tx); err != nil {
			return err
		}
		if after, err = x.Put(ctx, tx, before, content); err != nil || x.Kind != calendar.Events {
			return x.turnDown(err)
		}
		return calendar.NoteAnswer(ctx, tx, x.Config, x.device, before, after)
	})
	if err != nil {
		return err
	}
	x.w.Header().Set("ETag", etag(after))
	if before.Exists() {
		x.w.WriteHeader(http.StatusNoContent)
	} else {
		x.w.WriteHeader(http.StatusCreated)
	}
	return nil
}

// turnDown gives the store's refusals the preconditions of RFC 4791 §5.3.2.1, RFC 6352 §6.3.2.1 and RFC 4331 §6.
func (x *exchange) turnDown(err error) error {
	d := dialectOf(x.Kind)
	if taken, ok := errors.AsType[calendar.UIDTakenError](err); ok {
		return &faultError{http.StatusConflict, element(d.name("no-uid-conflict"), href(x.path(x.Kind, taken.By))), err.Error()}
	}
	switch {
	case errors.Is(err, calendar.ErrInvalid):
		return &faultError{http.StatusForbidden, element(d.name("valid-"+d.data), ""), err.Error()}
	case errors.Is(err, calendar.ErrTooLarge):
		return &faultError{http.StatusRequestEntityTooLarge, element(d.name("max-resource-size"), ""), err.Error()}
	case errors.Is(err, calendar.ErrFull):
		return &faultError{http.StatusInsufficientStorage, element(inDAV("quota-not-exceeded"), ""), err.Error()}
	}
	return err
}

func (x *exchange) delete(ctx context.Context) error {
	err := x.write(ctx, func(tx *store.Tx) error {
		o, err := x.current(ctx, tx)
		if err != nil {
			return err
		}
		return x.Delete(ctx, tx, o)
	})
	if err == nil {
		x.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// current returns the object that a write is about, if the request's conditions hold (RFC 9110 §13.2).
func (x *exchange) current(ctx context.Context, tx *store.Tx) (calendar.Object, error) {
	o, err := x.Get(ctx, tx.Session, x.name)
	matches := func(header string) bool {
		return o.Exists() && slices.ContainsFunc(strings.Split(strings.Join(x.r.Header.Values(header), ","), ","), func(tag string) bool {
			match, _ := webdav.ConditionalMatch(strings.TrimSpace(tag)).MatchETag(o.Etag) // a malformed tag matches nothing
			return match
		})
	}
	switch {
	case err != nil:
		return o, err
	case x.r.Method == http.MethodDelete && !o.Exists():
		return o, x.missing()
	case x.r.Header.Get("If-Match") != "" && !matches("If-Match") || matches("If-None-Match"):
		return o, fault(http.StatusPreconditionFailed, "the object is not as the request expects")
	}
	return o, nil
}
