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
CREATE INDEX ON threads (inbox_id, last_message_at, id) WHERE unanswered;

-- A worker's lease on an unanswered thread.
CREATE TABLE thread_leases (
    thread_id thread_id PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    token     text NOT NULL,
    until     timestamptz NOT NULL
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

-- Text without case or accents, whatever the database's locale.
CREATE FUNCTION fold(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(normalize(lower($1 COLLATE "und-x-icu"), NFD), '[\u0300-\u036f]', '', 'g');
