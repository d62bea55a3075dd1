-- +goose Up
CREATE TABLE suppressions (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id   space_id REFERENCES spaces ON DELETE CASCADE, -- NULL: every space
    value      text NOT NULL, -- an address, or a domain without its @
    reason     text NOT NULL CHECK (reason IN ('unsubscribe', 'hard_bounce', 'complaint', 'manual')),
    source     text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    CHECK ((space_id IS NULL) = (expires_at IS NOT NULL)),
    UNIQUE NULLS NOT DISTINCT (value, space_id, reason)
);
CREATE INDEX ON suppressions (space_id, id);
