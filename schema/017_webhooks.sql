-- +goose Up
CREATE TABLE webhooks (
    space_id space_id PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    url      text NOT NULL,
    sealed   bytea NOT NULL, -- its secret
    types    text[] NOT NULL,
    set_at   timestamptz NOT NULL,
    position bigint NOT NULL -- in the journal: the events up to here have their deliveries
);

CREATE TABLE webhook_deliveries (
    space_id        space_id NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    position        bigint NOT NULL,
    event_id        event_id NOT NULL UNIQUE,
    inbox_id        inbox_id,
    type            text NOT NULL,
    created_at      timestamptz NOT NULL,
    status          text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    round           integer NOT NULL DEFAULT 0, -- each retry by hand starts another, and ends the former one's job
    round_attempts  integer NOT NULL DEFAULT 0,
    attempts        integer NOT NULL DEFAULT 0,
    last_outcome    text NOT NULL DEFAULT '',
    next_attempt_at timestamptz,
    PRIMARY KEY (space_id, position)
);
CREATE INDEX ON webhook_deliveries (created_at);
