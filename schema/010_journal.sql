-- +goose Up
-- A space's last position. Writers hold this row from their last statement to their commit, so positions
-- become visible in order and a cursor never skips one.
CREATE TABLE journal_heads (
    space_id space_id PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    position bigint NOT NULL DEFAULT 0,
    at       timestamptz -- of the last event; time never goes back along the journal
);

CREATE TABLE events (
    space_id   space_id NOT NULL,
    position   bigint NOT NULL,
    id         event_id NOT NULL,
    at         timestamptz NOT NULL,
    kind       text NOT NULL,
    actor_kind text NOT NULL,
    actor_name text NOT NULL,
    actor_id   key_id,
    inbox_id   inbox_id,
    thread_id  thread_id,
    message_id message_id,
    contact    text NOT NULL,
    domain     text NOT NULL,
    detail     text NOT NULL,
    campaign_id campaign_id,
    audience_id audience_id,
    PRIMARY KEY (space_id, position)
);
CREATE INDEX ON events (space_id, at, position);
CREATE INDEX ON events (inbox_id, position);
CREATE INDEX ON events (thread_id, message_id);
CREATE INDEX ON events (space_id, contact, position) WHERE contact <> '';
CREATE INDEX ON events (space_id, domain, position) WHERE domain <> '';
CREATE INDEX ON events (campaign_id, position) WHERE campaign_id IS NOT NULL;
CREATE INDEX ON events (audience_id, position) WHERE audience_id IS NOT NULL;
