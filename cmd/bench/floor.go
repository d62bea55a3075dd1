package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/postgres"
)

const floorSchema = `
CREATE TABLE messages (id bigserial PRIMARY KEY, inbox integer NOT NULL, body text NOT NULL);
CREATE TABLE events (id bigserial PRIMARY KEY, inbox integer NOT NULL, kind text NOT NULL);
CREATE TABLE jobs (id bigserial PRIMARY KEY, inbox integer NOT NULL, kind text NOT NULL);`

const floorScript = `\set inbox random(1, 100)
BEGIN;
INSERT INTO messages (inbox, body) VALUES (:inbox, :body);
INSERT INTO events (inbox, kind) VALUES (:inbox, 'queued');
INSERT INTO jobs (inbox, kind) VALUES (:inbox, 'deliver');
COMMIT;
`

// measureFloor returns how often a bare PostgreSQL commits the least that a send must write: one 4 KB row and two small ones.
func (b *bench) measureFloor(ctx context.Context) (floor sample, err error) {
	dir, err := rig.PassableDir(b.dir, "floor")
	if err != nil {
		return floor, err
	}
	script := filepath.Join(dir, "send.sql")
	if err := os.WriteFile(script, []byte(floorScript), 0o600); err != nil {
		return floor, err
	}
	// The two settings are PostgreSQL's defaults, which the embedded server raises.
	database, err := postgres.Start(ctx, dir, slog.New(slog.DiscardHandler), "shared_buffers=128MB", "max_wal_size=1GB")
	if err != nil {
		return floor, err
	}
	defer func() { err = errors.Join(err, database.Stop()) }()
	url := database.URL("postgres")
	if err := connected(ctx, url, func(conn *pgx.Conn) error { return execute(ctx, conn, floorSchema) }); err != nil {
		return floor, err
	}

	medians, err := b.medians(ctx, func(ctx context.Context) (s sample, err error) {
		printed, err := rig.Program{Dir: dir, Path: "pgbench"}.Output(ctx, "--no-vacuum", "--protocol=prepared", "--file", script,
			fmt.Sprint("--client=", httpConns), fmt.Sprint("--time=", math.Ceil(b.duration.Seconds())), "--define=body="+b.mail[0].body, url)
		if err != nil {
			return s, err
		}
		_, tps, _ := strings.Cut(printed, "tps = ")
		if _, err := fmt.Sscan(tps, &s.value); err != nil {
			return s, fmt.Errorf("pgbench printed no rate: %s", printed)
		}
		return s, nil
	})
	if err != nil {
		return floor, err
	}
	return medians[0], nil
}

func execute(ctx context.Context, conn *pgx.Conn, sql string) error {
	if _, err := conn.Exec(ctx, sql); err != nil {
		return fmt.Errorf("%.60s: %w", sql, err)
	}
	return nil
}
