-- +goose Up
CREATE TABLE spaces (
    id               space_id PRIMARY KEY,
    name             text NOT NULL,
    origin           text NOT NULL CHECK (origin IN ('sign_up', 'self_hosted', 'managed')),
    human_email      text NOT NULL,
    human_changes    integer NOT NULL DEFAULT 0,
    language         text NOT NULL,
    timezone         text NOT NULL,
    holiday_country  text NOT NULL,
    weekdays         text NOT NULL DEFAULT '9-18',
    saturday         text NOT NULL DEFAULT 'closed',
    sunday           text NOT NULL DEFAULT 'closed',
    skip_holidays    boolean NOT NULL DEFAULT true,
    no_send_days     text[] NOT NULL DEFAULT '{}',
    spacing_minutes  integer NOT NULL DEFAULT 0, -- this and dedup_days count only above the operator's figure
    dedup_days       integer NOT NULL DEFAULT 0,
    require_approval boolean NOT NULL DEFAULT false,
    postal_address   text NOT NULL DEFAULT '',
    pacing           text NOT NULL DEFAULT '', -- the operator's changes to FACTEUR_PACING, in its syntax
    paused           boolean NOT NULL DEFAULT false,
    erasing          boolean NOT NULL DEFAULT false, -- once set, there is no way back
    created_at       timestamptz NOT NULL,
    verified_at      timestamptz,
    closes_at        timestamptz,
    hooked           boolean NOT NULL DEFAULT false, -- it has a webhook
    allow_first_message_extras boolean NOT NULL DEFAULT false,
    hold_after_flagged_mail    boolean NOT NULL DEFAULT true
);
CREATE INDEX ON spaces (human_email text_pattern_ops);
CREATE INDEX ON spaces (closes_at) WHERE closes_at IS NOT NULL;
CREATE INDEX ON spaces (created_at) WHERE verified_at IS NULL;

CREATE TABLE invitations (
    email      text PRIMARY KEY,
    created_at timestamptz NOT NULL
);

-- One-time codes. A code is 'sending' until its mail has left, so a failed mail voids nothing.
CREATE TABLE codes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id   space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    purpose    text NOT NULL,
    state      text NOT NULL DEFAULT 'sending' CHECK (state IN ('sending', 'live', 'void')),
    hash       bytea NOT NULL,
    tries      integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON codes (space_id, purpose, created_at);
CREATE INDEX ON codes (expires_at);
CREATE UNIQUE INDEX ON codes (space_id, purpose) WHERE state = 'live';
