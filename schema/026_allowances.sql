-- +goose Up
-- What the nodes have used of a limit that lasts about a minute. A crash of PostgreSQL empties it, which only starts
-- each limit afresh, and in return no write waits for the disk. It stays small, so pruning needs no index.
CREATE UNLOGGED TABLE allowances (
    act     text        NOT NULL,
    subject text        NOT NULL,
    taken   integer     NOT NULL,
    ends_at timestamptz NOT NULL,
    PRIMARY KEY (act, subject)
);
