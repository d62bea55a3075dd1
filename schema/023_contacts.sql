-- +goose Up
-- What a search looks in. It is stored, since folding every contact for each search would take seconds.
CREATE FUNCTION contact_words(email text, name text, fields jsonb) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN fold(email || ' ' || name || coalesce((SELECT string_agg(' ' || value, '') FROM jsonb_each_text(fields)), ''));

CREATE TABLE contacts (
    space_id   space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    email      text NOT NULL,
    name       text NOT NULL,
    fields     jsonb NOT NULL,
    labels     text[] NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    words      text NOT NULL GENERATED ALWAYS AS (contact_words(email, name, fields)) STORED,
    PRIMARY KEY (space_id, email)
);

CREATE TABLE audiences (
    id         audience_id PRIMARY KEY,
    space_id   space_id NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name       text NOT NULL,
    members    integer NOT NULL DEFAULT 0,
    revision   integer NOT NULL DEFAULT 0, -- grows with every change to its members
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL
);
CREATE INDEX ON audiences (space_id, id);

CREATE TABLE audience_members (
    audience_id audience_id NOT NULL REFERENCES audiences ON DELETE CASCADE,
    email       text NOT NULL,
    name        text NOT NULL,
    fields      jsonb NOT NULL,
    labels      text[] NOT NULL,
    created_at  timestamptz NOT NULL,
    PRIMARY KEY (audience_id, email)
);
