// Package dav serves each inbox's calendar (CalDAV, RFC 4791) and address book (CardDAV, RFC 6352).
//
//	/dav/                        where a device learns its principal
//	/dav/{inbox}/                the principal, and the home of both collections
//	/dav/{inbox}/calendar/{name}
//	/dav/{inbox}/contacts/{name}
//
// go-webdav answers at the root. Its CalDAV and CardDAV handlers are not used below it: they write each object anew, which
// loses what their parsers do not know, hold a whole listing in memory, and have no ctag or sync-collection.
package dav

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emersion/go-webdav"
	"github.com/emersion/go-webdav/caldav"
	"github.com/emersion/go-webdav/carddav"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/calendar"
	"github.com/facteur-mail/facteur/internal/service/credential"
)

// Root is where the handler is mounted.
const Root = "/dav/"

const (
	maxName = 500 // bytes
	allowed = "OPTIONS, GET, HEAD, PUT, DELETE, PROPFIND, PROPPATCH, REPORT"
)

// Handler answers devices.
type Handler struct {
	DB     *store.DB
	Config *config.Config
	Logins *credential.Logins
	Fail   func(http.ResponseWriter, *http.Request, error) // logs and answers a failure of our own
}

// Discover answers the well-known addresses (RFC 6764 §5), with the redirection that keeps a PROPFIND a PROPFIND.
func Discover(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, Root, http.StatusTemporaryRedirect)
}

// exchange is one request of a device that has logged in.
type exchange struct {
	*Handler
	w      http.ResponseWriter
	r      *http.Request
	device credential.Device
	// What it is about. Kind is empty for the home, and name for a collection.
	calendar.Collection
	name  string
	begun bool // its answer is on its way
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{Handler: h, w: w, r: r}
	err := x.serve(r.Context())
	if f, ok := errors.AsType[*faultError](err); ok {
		f.write(w)
	} else if err != nil && x.begun {
		h.Fail(discarded{w}, r, err)
		panic(http.ErrAbortHandler) // or a device would take what is missing for deleted
	} else if err != nil {
		h.Fail(w, r, err)
	}
}

// discarded takes an answer that can no longer be given.
type discarded struct{ http.ResponseWriter }

func (discarded) WriteHeader(int)             {}
func (discarded) Write(p []byte) (int, error) { return len(p), nil }

func (x *exchange) serve(ctx context.Context) error {
	if err := x.logIn(ctx); err != nil {
		return err
	}
	x.w.Header().Set("DAV", "1, 3, calendar-access, addressbook")
	x.w.Header().Set("Allow", allowed)
	if x.r.Method == http.MethodOptions {
		return nil
	}
	if strings.TrimSuffix(x.r.URL.Path, "/")+"/" == Root {
		x.serveRoot()
		return nil
	}
	var found bool
	if x.Kind, x.name, found = x.locate(x.r.URL); !found {
		return x.missing()
	}
	switch method, isObject := x.r.Method, x.name != ""; {
	case method == "PROPFIND":
		return x.propfind(ctx)
	case method == "PROPPATCH":
		return x.proppatch(ctx)
	case method == "REPORT" && x.Kind != "":
		return x.report(ctx)
	case isObject && (method == http.MethodGet || method == http.MethodHead):
		return x.get(ctx)
	case isObject && method == http.MethodPut:
		return x.put(ctx)
	case isObject && method == http.MethodDelete:
		return x.delete(ctx)
	case method == "REPORT":
		return violated(inDAV("supported-report"))
	}
	return fault(http.StatusMethodNotAllowed, "that cannot be done here")
}

func (x *exchange) logIn(ctx context.Context) error {
	username, password, given := x.r.BasicAuth()
	if !given { // every device asks first without, which is no failed login
		return unauthorized()
	}
	var err error
	x.device, err = x.Logins.Login(ctx, access.From(ctx).Addr, username, password, api.DeviceAccessCalendarContacts)
	if x.Box = x.device.Box; errors.Is(err, credential.ErrBadLogin) {
		return unauthorized()
	}
	return err
}

func (x *exchange) serveRoot() {
	x.r.Body = http.MaxBytesReader(x.w, x.r.Body, maxDiscovery)
	webdav.ServePrincipal(x.w, x.r, &webdav.ServePrincipalOptions{
		CurrentUserPrincipalPath: x.home(),
		HomeSets:                 []webdav.BackendSuppliedHomeSet{caldav.NewCalendarHomeSet(x.home()), carddav.NewAddressBookHomeSet(x.home())},
	})
}

func (x *exchange) missing() error {
	if x.r.Method == "MKCOL" || x.r.Method == "MKCALENDAR" {
		return fault(http.StatusForbidden, "an inbox has one calendar and one address book")
	}
	return fault(http.StatusNotFound, "nothing is here")
}

// locate reads an address. One outside the device's own inbox is not found.
func (x *exchange) locate(u *url.URL) (kind calendar.CollectionKind, name string, found bool) {
	rest, inside := strings.CutPrefix(strings.TrimSuffix(u.EscapedPath(), "/")+"/", x.home())
	folder, name, _ := strings.Cut(strings.TrimSuffix(rest, "/"), "/")
	if kind = calendar.CollectionKind(folder); !inside || kind != calendar.Events && kind != calendar.Cards {
		return "", "", inside && rest == ""
	}
	name, err := url.PathUnescape(name)
	usable := err == nil && len(name) <= maxName && utf8.ValidString(name) && name != "." && name != ".." &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '/' || unicode.IsControl(r) })
	return kind, name, usable
}

func (x *exchange) home() string { return Root + x.Box.ID.String() + "/" }

func (x *exchange) path(kind calendar.CollectionKind, name string) string {
	return x.home() + string(kind) + "/" + url.PathEscape(name)
}

// write runs a change with the inbox locked, unless the password was revoked while the request was arriving.
func (x *exchange) write(ctx context.Context, change func(*store.Tx) error) error {
	if err := x.Logins.Recheck(ctx, x.device); errors.Is(err, credential.ErrBadLogin) {
		return unauthorized()
	} else if err != nil {
		return err
	}
	return x.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := access.LockInbox(ctx, tx, x.Box.ID)
		if err != nil || box.Deleted() {
			return cmp.Or(access.IgnoreNotFound(err), unauthorized())
		}
		x.Box, x.device.Box = box, box
		return change(tx)
	})
}
