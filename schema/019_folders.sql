-- +goose Up
-- The folders that a mail program sees. They catch up with the journal when one looks, so intake never writes here.
CREATE TABLE folders (
    inbox_id     inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    name         text NOT NULL CHECK (name IN ('INBOX', 'Sent', 'Drafts')),
    uid_validity bigint NOT NULL,
    last_uid     integer NOT NULL DEFAULT 0,
    removed      integer NOT NULL DEFAULT 0, -- how many of the UIDs given out are gone
    position     bigint NOT NULL DEFAULT 0, -- in the journal: everything up to it is filed
    PRIMARY KEY (inbox_id, name)
);

CREATE TABLE folder_entries (
    inbox_id        inbox_id NOT NULL,
    folder          text NOT NULL,
    uid             integer NOT NULL,
    message_id      message_id NOT NULL REFERENCES messages ON DELETE CASCADE,
    thread_id       thread_id NOT NULL,
    thread_position integer NOT NULL,
    created_at      timestamptz NOT NULL,
    revision        text NOT NULL, -- of a draft
    content         bytea, -- of a draft, from its first reading: a UID's bytes never change (RFC 9051 §2.3.1.1)
    PRIMARY KEY (inbox_id, folder, uid),
    UNIQUE (message_id, folder)
);

-- Whoever deletes a message need not know of folders, and a look need not count them.
-- +goose StatementBegin
CREATE FUNCTION count_folder_removal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE folders SET removed = removed + 1 WHERE inbox_id = OLD.inbox_id AND name = OLD.folder;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER count_removal AFTER DELETE ON folder_entries FOR EACH ROW EXECUTE FUNCTION count_folder_removal();
