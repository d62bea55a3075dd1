-- +goose Up
-- The state of each outgoing message. The rows with a due_at are the queue.
CREATE TABLE outbox (
    message_id      message_id PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    space_id        space_id NOT NULL,
    inbox_id        inbox_id NOT NULL,
    thread_id       thread_id NOT NULL,
    sender          text NOT NULL,
    recipient       text NOT NULL,
    lane            text NOT NULL,
    test            boolean NOT NULL,
    trial           boolean NOT NULL, -- the trial limits count it
    capped          boolean NOT NULL, -- its author's daily cap counts it
    author_id       key_id,
    tool            text NOT NULL,
    idempotency_key text,
    request_hash    bytea NOT NULL,
    send_after      timestamptz,
    created_at      timestamptz NOT NULL,
    hold            text NOT NULL, -- the rule that made it a draft
    status          text NOT NULL,
    status_code     text NOT NULL,
    revision        text NOT NULL,
    editors         key_id[] NOT NULL,
    pending         text[] NOT NULL, -- the recipients who have yet to get it
    due_at          timestamptz, -- NULL: not waiting, being sent, or held until something changes
    attempts        integer NOT NULL,
    out             boolean NOT NULL, -- a copy has left, or may have
    departed_at     timestamptz,
    sent_at         timestamptz,
    campaign_id     campaign_id,
    CHECK (status NOT IN ('draft', 'cancelled') OR (due_at IS NULL AND NOT out)),
    CHECK (due_at IS NULL OR pending <> '{}')
);
CREATE INDEX ON outbox (due_at, message_id) WHERE due_at IS NOT NULL;
CREATE INDEX ON outbox (inbox_id, message_id) WHERE pending <> '{}';
CREATE INDEX ON outbox (inbox_id, message_id) WHERE status = 'draft';
CREATE INDEX ON outbox (request_hash, created_at);
CREATE UNIQUE INDEX outbox_idempotency ON outbox (space_id, tool, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX ON outbox (space_id) WHERE trial;
CREATE INDEX ON outbox (author_id, created_at) WHERE capped;

-- A node's right to send one message. It must still hold it to write the final dot.
CREATE TABLE claims (
    message_id  message_id PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
    token       text NOT NULL,
    lease_until timestamptz NOT NULL, -- on the database's clock, which all nodes share
    final_dot   boolean NOT NULL DEFAULT false
);

-- What pacing and status need to know of an inbox's outbox, so that neither has to count it.
CREATE TABLE outbox_tallies (
    inbox_id       inbox_id PRIMARY KEY REFERENCES inboxes ON DELETE CASCADE,
    drafts         integer NOT NULL DEFAULT 0,
    queued         integer NOT NULL DEFAULT 0,
    first_sent_at  timestamptz,
    last_sent_at   timestamptz,
    last_paced_at  timestamptz,
    paced_that_day integer NOT NULL DEFAULT 0, -- on the day of last_sent_at
    answers_that_day integer NOT NULL DEFAULT 0
);

CREATE VIEW message_views AS
SELECT m.id, m.space_id, m.inbox_id, m.thread_id, m.position, m.direction, m.from_address, m.from_name, m.to_address,
       m.to_name, m.cc, m.bcc, m.reply_to, m.subject, m.has_html, m.attachment_count, m.automatic, m.warnings, m.created_at,
       coalesce(o.status, 'received')::text AS status,
       coalesce(o.status_code, '')::text AS status_code,
       coalesce(o.revision, '')::text AS revision,
       coalesce(o.hold, 'none')::text AS hold,
       o.sent_at
FROM messages m LEFT JOIN outbox o ON o.message_id = m.id;
