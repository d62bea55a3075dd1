-- +goose Up
-- A message's words, as hashes that differ from space to space, so that one space's mail never slows another's search.
CREATE TABLE search_entries (
    message_id message_id PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    inbox_id   inbox_id NOT NULL,
    created_at timestamptz NOT NULL,
    sender     text NOT NULL,
    has_files  boolean NOT NULL,
    heading    integer[] NOT NULL, -- those of its subject, people and file names
    words      integer[] NOT NULL -- all of them
) WITH (toast_tuple_target = 8160);
-- Hashes do not compress, and stay in their row if a page can hold them.
ALTER TABLE search_entries ALTER words SET STORAGE EXTERNAL;
-- Their statistics are slow to gather, and a generic plan has no use for them.
ALTER TABLE search_entries ALTER words SET STATISTICS 0, ALTER heading SET STATISTICS 0;
-- New entries wait in a list, which searches read too. Merging costs by distinct word, so a long list makes a burst cheap.
CREATE INDEX search_words ON search_entries USING gin (words);
