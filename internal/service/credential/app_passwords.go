// Package credential owns the app passwords, which open one inbox to one of a human's devices.
package credential

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
	"github.com/facteur-mail/facteur/internal/service/notice"
	"github.com/facteur-mail/facteur/internal/service/space"
)

const maxPerInbox = 10

var creations = limit.Acts{Act: "create app password", Count: 20, Per: clock.Day}

// CreateAppPassword implements create_app_password.
func (t Tools) CreateAppPassword(ctx context.Context, req api.CreateAppPasswordRequestObject) (api.CreateAppPasswordResponseObject, error) {
	caller, args := access.From(ctx), req.Body
	box, err := t.open(ctx, caller, args.InboxID)
	if err != nil {
		return nil, err
	}
	if *args.Access == api.DeviceAccessMailRead && t.Config.IMAPAddr == "" || *args.Access == api.DeviceAccessCalendarContacts && !t.Config.DAV {
		return nil, refusal.New(tools.AppPasswordsUnavailable)
	}
	password := newPassword()
	row := db.AppPassword{
		InboxID: box.ID, ID: secret.Random()[:8], Access: *args.Access, Hash: hashOf(password), CreatedAt: t.DB.Now(),
		Label: cmp.Or(strings.TrimSpace(opt.Value(args.Label)), caller.Say("device."+string(*args.Access))),
	}
	if err := t.DB.InTx(ctx, func(tx *store.Tx) error { return t.create(ctx, tx, caller, row) }); err != nil {
		return nil, refusal.OrProvisioningFailed(err)
	}
	s := SetupOf(t.Config)
	return api.CreateAppPassword200JSONResponse{
		InboxID: box.ID, AppPassword: view(box.Space, row), Password: password, Username: box.Address,
		Server: s.Server, CaldavURL: s.DAVURL, CarddavURL: s.DAVURL, IMAP: s.IMAP, GuideURL: s.GuideURL,
	}, nil
}

func (t Tools) create(ctx context.Context, tx *store.Tx, caller *access.Caller, row db.AppPassword) error {
	box, err := caller.LockInbox(ctx, tx, row.InboxID)
	if err != nil {
		return err
	}
	if held, err := tx.AppPasswordList(ctx, box.ID); err != nil || len(held) >= maxPerInbox {
		return cmp.Or(err, error(refusal.New(tools.AppPasswordLimit, "limit", maxPerInbox)))
	}
	if err := space.Throttle(ctx, tx, t.Config, caller, creations); err != nil {
		return err
	}
	if err := tx.AppPasswordInsert(ctx, db.AppPasswordInsertParams(row)); err != nil {
		return err
	}
	journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.AppPasswordCreated, box).Saying(row.Label))
	notice.Tell(tx, box.Space, "app_password", "address", box.Address, "label", row.Label, "access", row.Access, "by", caller.Key.Name)
	return nil
}

// ListAppPasswords implements list_app_passwords.
func (t Tools) ListAppPasswords(ctx context.Context, req api.ListAppPasswordsRequestObject) (api.ListAppPasswordsResponseObject, error) {
	box, err := t.open(ctx, access.From(ctx), req.Body.InboxID)
	if err != nil {
		return nil, err
	}
	rows, err := t.DB.AppPasswordList(ctx, box.ID)
	s := SetupOf(t.Config)
	list := api.ListAppPasswords200JSONResponse{
		InboxID: box.ID, Address: box.Address, Items: make([]api.AppPassword, len(rows)), Max: maxPerInbox, Username: box.Address,
		Server: s.Server, CaldavURL: s.DAVURL, CarddavURL: s.DAVURL, IMAP: s.IMAP, GuideURL: s.GuideURL,
	}
	for i, row := range rows {
		list.Items[i] = view(box.Space, row)
	}
	return list, err
}

// RevokeAppPassword implements revoke_app_password.
func (t Tools) RevokeAppPassword(ctx context.Context, req api.RevokeAppPasswordRequestObject) (api.RevokeAppPasswordResponseObject, error) {
	caller := access.From(ctx)
	box, err := t.open(ctx, caller, req.Body.InboxID)
	if err != nil {
		return nil, err
	}
	err = t.DB.InTx(ctx, func(tx *store.Tx) error {
		label, err := tx.AppPasswordDelete(ctx, db.AppPasswordDeleteParams{InboxID: box.ID, ID: req.Body.AppPasswordID})
		if err == nil {
			journal.Record(tx, box.Space, caller.Actor(), journal.OfInbox(journal.AppPasswordRevoked, box).Saying(label))
			tx.Signal(AppPasswordTopic(box.ID))
		}
		return err
	})
	return api.RevokeAppPassword200JSONResponse{
		InboxID: box.ID, AppPasswordID: req.Body.AppPasswordID, Revoked: true, AlreadyRevoked: store.Missing(err),
	}, refusal.OrProvisioningFailed(store.IgnoreMissing(err))
}

// open returns one of the caller's inboxes, if it can have app passwords.
func (t Tools) open(ctx context.Context, caller *access.Caller, inbox id.Inbox) (access.Inbox, error) {
	box, err := caller.OpenInbox(ctx, t.DB.Session, inbox)
	switch {
	case err != nil:
		return box, err
	case box.Deleted():
		return box, access.NotFound()
	case t.Config.IMAPAddr == "" && !t.Config.DAV:
		return box, refusal.New(tools.AppPasswordsUnavailable)
	case box.Attached:
		return box, refusal.New(tools.InboxNotManaged, "address", box.Address)
	}
	return box, nil
}

func view(s access.Space, row db.AppPassword) api.AppPassword {
	return api.AppPassword{ID: row.ID, Label: row.Label, Access: row.Access, CreatedAt: s.Instant(row.CreatedAt), LastUsedAt: s.InstantOrNil(row.LastUsedAt)}
}

// DeviceSetup is what a device is set up with.
type DeviceSetup struct {
	Server, DAVURL, GuideURL string
	IMAP                     *api.IMAPEndpoint // nil when off
}

// SetupOf returns how a device reaches this server.
func SetupOf(cfg *config.Config) DeviceSetup {
	c := DeviceSetup{Server: cfg.PublicURL.Host, DAVURL: cfg.Link("/dav/"), GuideURL: cfg.Link("/guide")}
	host, port, err := net.SplitHostPort(cfg.IMAPAddr)
	if err != nil {
		return c
	}
	c.IMAP = &api.IMAPEndpoint{Host: host, Security: "none"}
	if cfg.HasCertificate() {
		c.IMAP.Host, c.IMAP.Security = cfg.Hostname, "tls"
	}
	c.IMAP.Port, _ = strconv.Atoi(port) // it was checked at start
	return c
}
