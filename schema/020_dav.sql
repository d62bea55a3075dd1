-- +goose Up
-- An inbox's calendar, or its address book. The row appears with the first write.
CREATE TABLE dav_collections (
    inbox_id   inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    kind       text NOT NULL CHECK (kind IN ('calendar', 'contacts')),
    changes    bigint NOT NULL DEFAULT 0, -- counted under the inbox's lock, so in the order of the commits
    items      integer NOT NULL DEFAULT 0,
    bytes      bigint NOT NULL DEFAULT 0,
    properties jsonb NOT NULL DEFAULT '{}', -- what devices have set, such as a name or a colour
    PRIMARY KEY (inbox_id, kind)
);

-- An event or a card. Without an etag it is a tombstone, which tells devices of a deletion.
CREATE TABLE dav_objects (
    inbox_id    inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    kind        text NOT NULL,
    name        text COLLATE "C" NOT NULL,
    uid         text NOT NULL,
    etag        text NOT NULL,
    size        integer NOT NULL,
    change      bigint NOT NULL,
    modified_at timestamptz NOT NULL,
    starts_at   timestamptz, -- every occurrence of an event lies between these two
    ends_at     timestamptz,
    lasting     boolean NOT NULL, -- they are far apart
    awaiting    boolean NOT NULL, -- it is an invitation without an answer
    invited_in  thread_id,        -- the thread of the mail that brought it
    proven      boolean NOT NULL, -- that mail was its organizer's
    PRIMARY KEY (inbox_id, kind, name),
    CHECK ((starts_at IS NULL) = (ends_at IS NULL))
);
-- These begin with an expression that the primary key cannot serve. A plan made while the table was small would otherwise
-- take that key, and read a whole collection once it has grown.
CREATE UNIQUE INDEX ON dav_objects ((kind || inbox_id::text), uid) WHERE uid <> '';
CREATE INDEX ON dav_objects ((kind || inbox_id::text), change) WHERE change > 0;
CREATE INDEX ON dav_objects ((kind || inbox_id::text), change) WHERE etag = '';
-- A brief event is found by its start, which is never long before its end; a lasting one by its end.
CREATE INDEX ON dav_objects ((inbox_id::text), starts_at, name) WHERE NOT lasting AND starts_at IS NOT NULL;
CREATE INDEX ON dav_objects ((inbox_id::text), ends_at, name) WHERE lasting;

-- Byte for byte as it was last written.
CREATE TABLE dav_contents (
    inbox_id inbox_id NOT NULL,
    kind     text NOT NULL,
    name     text COLLATE "C" NOT NULL,
    content  bytea NOT NULL,
    PRIMARY KEY (inbox_id, kind, name),
    FOREIGN KEY (inbox_id, kind, name) REFERENCES dav_objects ON DELETE CASCADE
);

-- A change to an event whose mail has not left. If that mail is cancelled, the event is put back.
CREATE TABLE calendar_undos (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    inbox_id    inbox_id NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    uid         text NOT NULL,
    former      bytea,         -- null if the change made the event
    etag        text NOT NULL, -- of the event as the change left it
    message_ids message_id[] NOT NULL
);
CREATE INDEX ON calendar_undos (inbox_id, uid, id);
