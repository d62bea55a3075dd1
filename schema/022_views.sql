-- +goose Up
-- A workspace open inside an assistant, and the last page that it was asked to show.
CREATE TABLE views (
    id         text PRIMARY KEY,
    key_id     key_id NOT NULL REFERENCES keys ON DELETE CASCADE,
    sequence   integer NOT NULL DEFAULT 0,
    status     text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'applied', 'superseded')),
    navigation jsonb NOT NULL,
    waits      timestamptz[] NOT NULL DEFAULT '{}', -- when each running wait ends, so that a lost node holds none for long
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON views (key_id);
