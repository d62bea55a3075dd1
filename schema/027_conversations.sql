-- +goose Up
ALTER TABLE spaces ADD colleagues text[] NOT NULL DEFAULT '{}'; -- addresses, and domains without their @

ALTER TABLE threads
    ADD participants jsonb, -- the counterpart first; NULL while the other columns say it all
    ADD escalated    boolean NOT NULL DEFAULT false; -- it is with the human, so agents do not see it as unanswered

-- No stored thread is escalated yet, so the index on this function and the tallies stay true.
CREATE OR REPLACE FUNCTION thread_kind(t threads) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN t.status
    || CASE WHEN t.hidden THEN ' hidden' ELSE '' END
    || CASE WHEN t.escalated THEN ' escalated' WHEN t.unanswered THEN ' unanswered' ELSE '' END
    || CASE WHEN t.unread THEN ' unread' ELSE '' END
    || CASE WHEN t.archived THEN ' archived' ELSE '' END
    || CASE WHEN t.labels <> '{}' THEN ' labelled' ELSE '' END
    || CASE WHEN t.last_inbound_at IS NOT NULL THEN ' received' ELSE '' END
    || CASE WHEN t.last_outbound_at IS NOT NULL THEN ' sent' ELSE '' END;

-- The index key of one participant. It names the inbox, so that a look-up reads no other's threads.
CREATE FUNCTION participant_key(inbox uuid, address text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN inbox::text || untagged(address);

CREATE FUNCTION participant_keys(inbox uuid, participants jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(SELECT participant_key(inbox, p ->> 'address') FROM jsonb_array_elements(participants) p);

-- From here on, the cc of incoming mail is its Cc field alone.
ALTER TABLE messages
    ADD also_to      text[] NOT NULL DEFAULT '{}', -- outgoing: the To field after to_address
    ADD to_addresses text[] NOT NULL DEFAULT '{}', -- incoming: the To field
    ADD addressed_as text NOT NULL DEFAULT '', -- incoming; empty until a background task has read an older message's header
    ADD relayed      boolean NOT NULL DEFAULT false, -- a form or a list sent it for the person in reply_to
    ADD spellings    text[] NOT NULL DEFAULT '{}'; -- those of its addresses that were not written in lower case

ALTER TABLE outbox
    ADD extra_answers integer NOT NULL DEFAULT 0, -- what its copies add to the day's answers
    ADD outcomes      jsonb; -- of the copies that have one, and of those who were left out; status is the main recipient's

CREATE OR REPLACE VIEW message_views AS
SELECT m.id, m.space_id, m.inbox_id, m.thread_id, m.position, m.direction, m.from_address, m.from_name, m.to_address,
       m.to_name, m.cc, m.bcc, m.reply_to, m.subject, m.has_html, m.attachment_count, m.automatic, m.warnings, m.created_at,
       coalesce(o.status, 'received')::text AS status,
       coalesce(o.status_code, '')::text AS status_code,
       coalesce(o.revision, '')::text AS revision,
       coalesce(o.hold, 'none')::text AS hold,
       o.sent_at, m.also_to, m.to_addresses, m.addressed_as, m.spellings,
       coalesce(o.lane = 'cold' AND o.status IN ('draft', 'queued'), false)::boolean AS cold
FROM messages m LEFT JOIN outbox o ON o.message_id = m.id;

-- Each time that a thread was handed to the human. Only the last one of a thread can be open.
CREATE TABLE escalations (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id     space_id NOT NULL,
    thread_id    thread_id NOT NULL REFERENCES threads ON DELETE CASCADE,
    note         text NOT NULL,
    escalated_by text NOT NULL,
    escalated_at timestamptz NOT NULL,
    told_at      timestamptz, -- when the human was mailed
    ended_at     timestamptz,
    instruction  text NOT NULL DEFAULT '' -- the human's, if they gave the thread back
);
CREATE INDEX ON escalations (thread_id, id);
CREATE UNIQUE INDEX ON escalations (thread_id) WHERE ended_at IS NULL;
CREATE INDEX ON escalations (space_id, told_at);
CREATE INDEX ON escalations (space_id) WHERE told_at IS NULL AND ended_at IS NULL;
