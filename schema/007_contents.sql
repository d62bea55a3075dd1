-- +goose Up
-- A message as it came in or left, byte for byte, until it is in the bucket.
CREATE TABLE raw_messages (
    message_id message_id PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    content    bytea NOT NULL
);
ALTER TABLE raw_messages ALTER content SET STORAGE MAIN; -- an ordinary message stays in its row, which is quicker to write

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

-- What is or may be in the bucket. A row is written before its object and deleted after it, so none is lost sight of.
-- However a message or a file is deleted, its row is left without an owner, which asks for the object's removal.
CREATE TABLE objects (
    name          text PRIMARY KEY DEFAULT gen_random_uuid(), -- new for each upload, so no removal can hit a later one
    message_id    message_id UNIQUE REFERENCES messages ON DELETE SET NULL,
    attachment_id attachment_id UNIQUE REFERENCES attachments ON DELETE SET NULL,
    size          integer NOT NULL,
    digest        bytea, -- NULL until the object has replaced the content in the database
    footer        text NOT NULL DEFAULT '', -- what departure added to the text, which intake compares replies with
    busy_until    timestamptz NOT NULL -- a node may be uploading or removing it
);
CREATE INDEX ON objects (busy_until) WHERE digest IS NULL OR (message_id IS NULL AND attachment_id IS NULL);

CREATE TABLE storage_tallies (
    inbox_id   inbox_id PRIMARY KEY REFERENCES inboxes ON DELETE CASCADE,
    bytes      bigint NOT NULL, -- of raw mail
    file_bytes bigint NOT NULL DEFAULT 0 -- of outgoing files
);
CREATE INDEX ON storage_tallies (inbox_id) WHERE file_bytes > 0;
