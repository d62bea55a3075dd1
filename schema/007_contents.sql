-- +goose Up
-- A message as it came in or left, byte for byte.
CREATE TABLE raw_messages (
    message_id message_id PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    content    bytea NOT NULL
);

CREATE TABLE attachments (
    id           attachment_id PRIMARY KEY,
    message_id   message_id NOT NULL REFERENCES messages ON DELETE CASCADE,
    filename     text NOT NULL,
    content_type text NOT NULL,
    size         integer NOT NULL,
    part         integer -- its place among the raw message's files; NULL for one of ours
);
CREATE INDEX ON attachments (message_id);

CREATE TABLE attachment_contents (
    attachment_id attachment_id PRIMARY KEY REFERENCES attachments ON DELETE CASCADE,
    content       bytea NOT NULL
);

CREATE TABLE storage_tallies (
    inbox_id   inbox_id PRIMARY KEY REFERENCES inboxes ON DELETE CASCADE,
    bytes      bigint NOT NULL, -- of raw mail
    file_bytes bigint NOT NULL DEFAULT 0 -- of outgoing files
);
