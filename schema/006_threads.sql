-- +goose Up
-- space_id is a copy with no foreign key: checking one would make every writer of a space share a row lock.
CREATE TABLE threads (
    id               thread_id PRIMARY KEY,
    space_id         space_id NOT NULL,
    inbox_id         inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    subject          text NOT NULL,
    counterpart      text NOT NULL,
    origin           text NOT NULL,
    counterpart_name text NOT NULL,
    reply_to         text NOT NULL,
    status           text NOT NULL,
    labels           text[] NOT NULL,
    archived         boolean NOT NULL,
    unread           boolean NOT NULL,
    unanswered       boolean NOT NULL,
    heard            boolean NOT NULL, -- the counterpart has written, so this is a conversation
    proven_at        timestamptz, -- when they last did so provably
    message_count    integer NOT NULL,
    last_message_at  timestamptz NOT NULL,
    last_inbound_at  timestamptz,
    last_outbound_at timestamptz,
    read_count       integer NOT NULL, -- the messages up to this position have been read
    hidden           boolean NOT NULL -- it holds only a campaign's mail and automatic answers, so lists leave it out
);
CREATE INDEX ON threads (inbox_id, hidden, last_message_at, id);

-- What lists filter by, in words. An inbox has threads of few kinds, so a filtered list reads a page of each kind that
-- fits, however rare they are.
CREATE FUNCTION thread_kind(t threads) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN t.status
    || CASE WHEN t.hidden THEN ' hidden' ELSE '' END
    || CASE WHEN t.unanswered THEN ' unanswered' ELSE '' END
    || CASE WHEN t.unread THEN ' unread' ELSE '' END
    || CASE WHEN t.archived THEN ' archived' ELSE '' END
    || CASE WHEN t.labels <> '{}' THEN ' labelled' ELSE '' END
    || CASE WHEN t.last_inbound_at IS NOT NULL THEN ' received' ELSE '' END
    || CASE WHEN t.last_outbound_at IS NOT NULL THEN ' sent' ELSE '' END;
CREATE INDEX ON threads (inbox_id, thread_kind(threads), last_message_at, id);

-- How many threads of each kind an inbox has. The triggers below keep it.
CREATE TABLE thread_tallies (
    inbox_id inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    kind     text NOT NULL,
    threads  integer NOT NULL,
    PRIMARY KEY (inbox_id, kind)
);

-- +goose StatementBegin
CREATE FUNCTION tally_threads() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO thread_tallies AS k VALUES (NEW.inbox_id, thread_kind(NEW), 1)
        ON CONFLICT (inbox_id, kind) DO UPDATE SET threads = k.threads + 1;
    ELSIF TG_OP = 'DELETE' THEN
        UPDATE thread_tallies SET threads = threads - 1 WHERE inbox_id = OLD.inbox_id AND kind = thread_kind(OLD);
    ELSE
        INSERT INTO thread_tallies AS k SELECT inbox_id, kind, sum(n) FROM (
            SELECT inbox_id, thread_kind(t::threads) AS kind, -1 AS n FROM was t
            UNION ALL SELECT inbox_id, thread_kind(t::threads), 1 FROM became t
        ) moved GROUP BY inbox_id, kind HAVING sum(n) <> 0
        ON CONFLICT (inbox_id, kind) DO UPDATE SET threads = k.threads + excluded.threads;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER tally AFTER INSERT OR DELETE ON threads FOR EACH ROW EXECUTE FUNCTION tally_threads();
-- Once a statement: one of them can change a whole inbox.
CREATE TRIGGER tally_changes AFTER UPDATE ON threads REFERENCING OLD TABLE AS was NEW TABLE AS became
FOR EACH STATEMENT EXECUTE FUNCTION tally_threads();

-- A worker's lease on an unanswered thread.
CREATE TABLE thread_leases (
    thread_id     thread_id PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    message_count integer NOT NULL, -- the thread's when it was leased: one more message ends the lease
    token         text NOT NULL,
    until         timestamptz NOT NULL
);

-- The narrow part of a message, which lists read.
CREATE TABLE messages (
    id               message_id PRIMARY KEY,
    space_id         space_id NOT NULL,
    inbox_id         inbox_id NOT NULL,
    thread_id        thread_id NOT NULL REFERENCES threads ON DELETE CASCADE,
    position         integer NOT NULL, -- in the thread, from 1
    direction        text NOT NULL,
    from_address     text NOT NULL,
    from_name        text NOT NULL,
    to_address       text NOT NULL,
    to_name          text NOT NULL,
    cc               text[] NOT NULL,
    bcc              text[] NOT NULL,
    reply_to         text NOT NULL,
    subject          text NOT NULL,
    correspondent    text NOT NULL, -- the other party, without a +tag
    header_id        text NOT NULL, -- Message-ID, without brackets
    fingerprint      bytea, -- of incoming mail, to know a sender's retry
    has_html         boolean NOT NULL,
    attachment_count integer NOT NULL,
    automatic        boolean NOT NULL,
    warnings         text[] NOT NULL,
    created_at       timestamptz NOT NULL
);
CREATE UNIQUE INDEX ON messages (thread_id, position);
CREATE INDEX ON messages (inbox_id, header_id);
CREATE INDEX ON messages (inbox_id, correspondent, direction, created_at);
CREATE UNIQUE INDEX ON messages (fingerprint) WHERE fingerprint IS NOT NULL;

-- The left half of the Message-ID that a relay gave one of our messages in place of its own, as Amazon SES does.
CREATE TABLE relay_ids (
    relay_id   text PRIMARY KEY,
    message_id message_id NOT NULL REFERENCES messages ON DELETE CASCADE
);
CREATE INDEX ON relay_ids (message_id);

CREATE TABLE message_bodies (
    message_id message_id PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    text       text NOT NULL,
    text_chars integer NOT NULL,
    new_text   text, -- NULL: the same as text
    new_chars  integer NOT NULL,
    html       text NOT NULL, -- of outgoing mail; incoming HTML is read from the raw message
    ancestors  text[] NOT NULL, -- References, oldest first
    codes      text[] NOT NULL,
    links      json,
    metadata   json,
    authentication json,
    calendar   text NOT NULL -- an outgoing invitation or answer, in iCalendar
);
-- An ordinary body stays in its row, which spares it three more rows and their index entries.
ALTER TABLE message_bodies ALTER text SET STORAGE MAIN, ALTER new_text SET STORAGE MAIN;

-- Text without case or accents, whatever the database's locale.
CREATE FUNCTION fold(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length($1) = octet_length($1) THEN lower($1 COLLATE "C") COLLATE "default" -- ASCII, ten times as fast
    ELSE regexp_replace(normalize(lower($1 COLLATE "und-x-icu"), NFD), '[\u0300-\u036f]', '', 'g') COLLATE "default" END;

-- Up to wanted characters of a text that has chars of them, after the first skip. substr would walk them all.
CREATE FUNCTION excerpt(whole text, chars integer, skip integer, wanted integer) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN skip = 0 AND chars <= wanted THEN whole ELSE substr(whole, skip + 1, wanted) END;
