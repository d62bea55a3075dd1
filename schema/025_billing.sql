-- +goose Up
-- What the payment provider last said of a space. Only restore_renewal is our own.
CREATE TABLE subscriptions (
    space_id        space_id PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    customer        text UNIQUE,
    plan            text NOT NULL DEFAULT '',
    status          text NOT NULL DEFAULT 'none',
    last_payment    text NOT NULL DEFAULT 'none',
    paid_from       timestamptz,
    paid_until      timestamptz,
    restore_renewal boolean NOT NULL DEFAULT false, -- a closing stopped it, so it comes back if the space stays
    check_at        timestamptz, -- when to ask the provider again
    holder          text NOT NULL DEFAULT '', -- one node at a time talks to the provider about a space
    held_until      timestamptz NOT NULL DEFAULT 'epoch'
);
CREATE INDEX ON subscriptions (check_at) WHERE check_at IS NOT NULL;

CREATE TABLE plan_usage (
    space_id space_id PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    since    timestamptz NOT NULL, -- the start of the paid month
    emails   integer NOT NULL
);

-- They outlive their space.
CREATE TABLE invoices (
    id           text PRIMARY KEY,
    space_id     space_id NOT NULL,
    number       text NOT NULL,
    issued_at    timestamptz NOT NULL,
    amount_cents integer NOT NULL,
    status       text NOT NULL,
    url          text NOT NULL
);
CREATE INDEX ON invoices (space_id, issued_at);
