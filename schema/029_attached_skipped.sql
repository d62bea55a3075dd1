-- +goose Up
ALTER TABLE attached_mailboxes ADD skipped bigint[] NOT NULL DEFAULT '{}'; -- UIDs up to last_uid that could not be fetched yet
