-- +goose Up
-- The account, at another provider, behind an attached inbox.
CREATE TABLE attached_mailboxes (
    inbox_id     inbox_id PRIMARY KEY REFERENCES inboxes ON DELETE CASCADE,
    sealed       bytea NOT NULL, -- its servers and passwords
    attached_at  timestamptz NOT NULL, -- what it held before then is not fetched
    uid_validity bigint NOT NULL,
    last_uid     bigint NOT NULL,
    fetched_at   timestamptz NOT NULL,
    failure      text NOT NULL DEFAULT ''
);
