-- +goose Up
CREATE TABLE domains (
    id            domain_id PRIMARY KEY,
    space_id      space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name          text NOT NULL,
    token         text NOT NULL, -- published, to prove ownership
    created_at    timestamptz NOT NULL,
    status        text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'verified', 'suspended')),
    owned         boolean NOT NULL DEFAULT false, -- ownership is proven
    findings      json NOT NULL DEFAULT '[]', -- of the last check, one for each record
    verified_at   timestamptz,
    checked_at    timestamptz,
    next_check_at timestamptz,
    UNIQUE (space_id, name),
    CHECK (owned OR status = 'pending')
);
CREATE UNIQUE INDEX domains_owner ON domains (name) WHERE owned;
CREATE INDEX ON domains (next_check_at) WHERE next_check_at IS NOT NULL;

CREATE TABLE dkim_keys (
    domain_id domain_id REFERENCES domains ON DELETE CASCADE, -- NULL: a domain of the server's own
    name      text NOT NULL,
    sealed    bytea NOT NULL,
    UNIQUE NULLS NOT DISTINCT (domain_id, name)
);
