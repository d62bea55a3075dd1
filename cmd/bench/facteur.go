package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
)

const human = "human@" + outsideZone

// facteur is a live server with one space. Only pacing and rate limits are off.
type facteur struct {
	*server
	node     *rig.Node
	space    rig.Space
	api      endpoint
	smtpAddr string
	relay    *relay
	inboxes  []string // their ids
}

func (b *bench) startFacteur(ctx context.Context, inboxes int, settings ...string) (*facteur, error) {
	dir, err := rig.PassableDir(b.dir, "facteur")
	if err != nil {
		return nil, err
	}
	relay, err := startRelay(ctx)
	if err != nil {
		return nil, err
	}
	f := &facteur{relay: relay}
	site := rig.Site{Binary: b.binary, Domain: domain, DNS: b.dns.Addr, Relay: relay.Addr, Env: settings}
	if err := f.start(ctx, site, dir, inboxes); err != nil {
		f.stop()
		return nil, err
	}
	return f, nil
}

// start runs the server, and makes the space, its inboxes and a key that holds every permission.
func (f *facteur) start(ctx context.Context, site rig.Site, dir string, inboxes int) error {
	node, err := site.StartNode(ctx, dir)
	if err != nil {
		return err
	}
	f.node, f.server, f.smtpAddr = node, &server{node.Server}, node.SMTPAddr
	space, err := node.Found(ctx, human, username(0))
	if err != nil {
		return err
	}
	f.space, f.api, f.inboxes = space, endpoint{node.HTTPAddr, space.Key}, []string{space.Inbox}
	for i := 1; i < inboxes; i++ {
		var inbox struct{ ID string }
		if err := f.call(ctx, "create_inbox", fmt.Sprintf(`{"username":%q,"display_name":"Agent"}`, username(i)), &inbox); err != nil {
			return err
		}
		f.inboxes = append(f.inboxes, inbox.ID)
	}
	return nil
}

func (f *facteur) stop() {
	if f.server != nil {
		f.Stop()
		_ = os.RemoveAll(f.Dir) // frees the disk early; close tries again, and reports
	}
	f.relay.Stop()
}

func (f *facteur) call(ctx context.Context, tool, arguments string, result any) error {
	return f.api.fetch(ctx, overHTTP(call{tool: tool, arguments: arguments}), result)
}

// output runs the command line as a client of the server.
func (f *facteur) output(ctx context.Context, key string, args ...string) (string, error) {
	cli := f.Program
	cli.Env = slices.Concat(cli.Env, []string{"FACTEUR_URL=http://" + f.api.addr, "FACTEUR_KEY=" + key})
	return cli.Output(ctx, args...)
}

// inDatabase lends a connection to the server's PostgreSQL, for set-up and audits. Nothing timed goes this way.
func (f *facteur) inDatabase(ctx context.Context, work func(*pgx.Conn) error) error {
	embedded, err := postgres.Attach(ctx, filepath.Join(f.Dir, "postgres"), slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	return errors.Join(connected(ctx, embedded.URL("live"), work), embedded.Stop())
}

func connected(ctx context.Context, url string, work func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	return errors.Join(work(conn), conn.Close(ctx))
}

// audit checks that the server holds as many messages as it accepted, and that all passed DMARC.
func (f *facteur) audit(ctx context.Context, accepted int) error {
	return f.inDatabase(ctx, func(conn *pgx.Conn) error {
		var stored, authentic int
		const query = `SELECT count(*), count(*) FILTER (WHERE authentication->>'dmarc' = 'pass') FROM message_bodies`
		if err := conn.QueryRow(ctx, query).Scan(&stored, &authentic); err != nil {
			return err
		}
		if stored != accepted || authentic != accepted {
			return fmt.Errorf("of %d messages accepted, %d are stored and %d passed DMARC", accepted, stored, authentic)
		}
		return nil
	})
}
