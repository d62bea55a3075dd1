-- +goose Up
-- Mail for postmaster@ and abuse@.
CREATE TABLE operator_mail (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    received_at timestamptz NOT NULL,
    sender      text NOT NULL,
    recipient   text NOT NULL,
    subject     text NOT NULL,
    digest      bytea UNIQUE,
    raw         bytea NOT NULL
);
