-- +goose Up
CREATE TABLE campaign_templates (
    id         text PRIMARY KEY,
    space_id   space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name       text NOT NULL,
    content    json NOT NULL,
    previous   json,
    updated_at timestamptz NOT NULL
);
CREATE INDEX ON campaign_templates (space_id, id);

CREATE TABLE campaigns (
    id            campaign_id PRIMARY KEY,
    space_id      space_id NOT NULL,
    inbox_id      inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    audience_id   audience_id REFERENCES audiences ON DELETE SET NULL,
    name          text NOT NULL,
    from_address  text NOT NULL,
    reply_to      text NOT NULL,
    steps         json NOT NULL,
    previous      json,
    revision      integer NOT NULL,
    status        text NOT NULL,
    status_reason text NOT NULL,
    archived      boolean NOT NULL,
    key_id        key_id REFERENCES keys ON DELETE SET NULL, -- its mail is this key's, and stops with it
    approved      boolean NOT NULL, -- a human started it, which approves all its mail
    starts_at     timestamptz,
    created_at    timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL
);
CREATE INDEX ON campaigns (space_id, id);
CREATE INDEX ON campaigns (inbox_id);
CREATE INDEX ON campaigns (audience_id);
CREATE INDEX ON campaigns (key_id);
CREATE INDEX ON campaigns (id) WHERE status IN ('scheduled', 'running');

-- The audience as it was at the start, and where each member stands.
CREATE TABLE campaign_recipients (
    campaign_id campaign_id NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    email       text NOT NULL,
    name        text NOT NULL,
    fields      jsonb NOT NULL,
    state       text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'in_outbox', 'finished', 'skipped')),
    steps_done  integer NOT NULL DEFAULT 0, -- those that have been written
    due_at      timestamptz NOT NULL,
    thread_id   thread_id,
    message_id  message_id,
    PRIMARY KEY (campaign_id, email)
);
CREATE INDEX ON campaign_recipients (campaign_id, state, steps_done, due_at) WHERE state IN ('waiting', 'in_outbox');

-- Its key is what keeps anyone from getting a step twice.
CREATE TABLE campaign_sends (
    campaign_id campaign_id NOT NULL,
    email       text NOT NULL,
    step        integer NOT NULL, -- from 1, as is variant
    variant     integer NOT NULL,
    message_id  message_id NOT NULL UNIQUE REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (campaign_id, email, step),
    FOREIGN KEY (campaign_id, email) REFERENCES campaign_recipients ON DELETE CASCADE
);
