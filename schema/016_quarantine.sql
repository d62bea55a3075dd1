-- +goose Up
-- Mail that an inbox's sender rules refused, kept for the human.
CREATE TABLE quarantine (
    id          message_id PRIMARY KEY,
    inbox_id    inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    sender      text NOT NULL,
    subject     text NOT NULL,
    preview     text NOT NULL,
    reason      text NOT NULL,
    received_at timestamptz NOT NULL,
    fingerprint bytea UNIQUE,
    arrival     json NOT NULL, -- what was known of it on arrival
    raw         bytea NOT NULL
);
CREATE INDEX ON quarantine (inbox_id, id);
CREATE INDEX ON quarantine (received_at);
