-- +goose Up
CREATE TABLE app_passwords (
    inbox_id     inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    id           text NOT NULL,
    label        text NOT NULL,
    access       text NOT NULL CHECK (access IN ('calendar_contacts', 'mail_read')),
    hash         bytea NOT NULL UNIQUE,
    created_at   timestamptz NOT NULL,
    last_used_at timestamptz,
    PRIMARY KEY (inbox_id, id)
);
