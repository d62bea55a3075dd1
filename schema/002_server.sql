-- +goose Up
-- What holds for all nodes. The first start fixes the mode and the key for good.
CREATE TABLE server (
    singleton    boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    mode         text  NOT NULL CHECK (mode IN ('sandbox', 'live')),
    key_check    bytea NOT NULL,
    folder       text NOT NULL DEFAULT gen_random_uuid(), -- of its objects, so that two databases can share a bucket
    bucket       text NOT NULL DEFAULT '', -- the address of the first one that it was given
    held_since   timestamptz, -- nothing queued leaves until the operator says so
    held_job     bigint NOT NULL DEFAULT 0, -- the last job that there was then
    file_bytes   bigint NOT NULL DEFAULT 0, -- of all outgoing files, as a chore last summed them
    pruned_up_to space_id -- where the pruning of events goes on from
);

-- One row for each act that a limit counts. The subject is a keyed hash, so it names nobody.
CREATE TABLE limited_acts (
    subject    bytea       NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON limited_acts (subject, expires_at);
CREATE INDEX ON limited_acts (expires_at);
