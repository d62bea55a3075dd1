-- +goose Up
-- Codes are drawn for any address that is typed, so that nothing tells a human's from another. Both hashes are keyed.
CREATE TABLE signin_codes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address    bytea NOT NULL,
    hash       bytea NOT NULL,
    long       boolean NOT NULL,
    tries      integer NOT NULL DEFAULT 0, -- wrong ones
    spent      boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON signin_codes (address);

-- Each opens one session.
CREATE TABLE signin_tickets (
    hash       bytea PRIMARY KEY,
    space_id   space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON signin_tickets (space_id);

-- The clients that have registered themselves (RFC 7591).
CREATE TABLE oauth_clients (
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash   bytea, -- NULL: a public client
    created_at    timestamptz NOT NULL,
    used_at       timestamptz -- when it last got tokens
);
CREATE INDEX ON oauth_clients (used_at, created_at);

-- What a human has agreed to, under the hash of its authorization code.
CREATE TABLE consents (
    hash         bytea PRIMARY KEY,
    space_id     space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    client_id    text NOT NULL,
    client_name  text NOT NULL,
    redirect_uri text NOT NULL,
    challenge    text NOT NULL,
    expires_at   timestamptz NOT NULL,
    key_id       key_id -- the connection that the code has been spent on
);
CREATE INDEX ON consents (space_id);

-- A connection's bearer tokens, and the cookies of sessions.
CREATE TABLE access_tokens (
    hash       bytea PRIMARY KEY,
    key_id     key_id NOT NULL REFERENCES keys ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON access_tokens (key_id);

-- The drafts that their human has been told of.
CREATE TABLE draft_reminders (
    message_id message_id PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
    space_id   space_id NOT NULL,
    told_at    timestamptz NOT NULL
);
CREATE INDEX ON draft_reminders (space_id, told_at);
