-- +goose Up
-- A link that takes files: for a draft, or else one file that a later send can name.
CREATE TABLE upload_links (
    id             attachment_id PRIMARY KEY, -- also the id of that one file
    space_id       space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    key_id         key_id REFERENCES keys ON DELETE CASCADE,
    key_prefix     text NOT NULL, -- the key's when it asked, which a rotation changes
    message_id     message_id REFERENCES messages ON DELETE CASCADE,
    hash           bytea NOT NULL UNIQUE,
    expires_at     timestamptz NOT NULL,
    received_bytes bigint NOT NULL DEFAULT 0,
    filename       text NOT NULL DEFAULT '',
    content_type   text NOT NULL DEFAULT '',
    content        bytea
);
CREATE INDEX ON upload_links (space_id);
CREATE INDEX ON upload_links (key_id);
CREATE INDEX ON upload_links (message_id);
CREATE INDEX ON upload_links (expires_at);
