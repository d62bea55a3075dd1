-- name: DavCollectionGet :one
SELECT * FROM dav_collections WHERE inbox_id = @inbox_id AND kind = @kind;

-- name: DavCollectionSave :exec
INSERT INTO dav_collections (inbox_id, kind, changes, items, bytes, properties) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (inbox_id, kind) DO UPDATE
SET changes = excluded.changes, items = excluded.items, bytes = excluded.bytes, properties = excluded.properties;

-- name: DavObjectSave :exec
INSERT INTO dav_objects (inbox_id, kind, name, uid, etag, size, change, modified_at, starts_at, ends_at, lasting, awaiting, invited_in, proven)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
ON CONFLICT (inbox_id, kind, name) DO UPDATE
SET uid = excluded.uid, etag = excluded.etag, size = excluded.size, change = excluded.change, modified_at = excluded.modified_at,
    starts_at = excluded.starts_at, ends_at = excluded.ends_at, lasting = excluded.lasting, awaiting = excluded.awaiting,
    invited_in = excluded.invited_in, proven = excluded.proven;

-- name: DavContentSave :exec
INSERT INTO dav_contents (inbox_id, kind, name, content) VALUES ($1, $2, $3, $4)
ON CONFLICT (inbox_id, kind, name) DO UPDATE SET content = excluded.content;

-- name: DavContentDelete :exec
DELETE FROM dav_contents WHERE inbox_id = @inbox_id AND kind = @kind AND name = @name;

-- name: DavTombstonesForget :exec
DELETE FROM dav_objects WHERE kind || inbox_id::text = @kind::text || (@inbox_id::inbox_id)::text AND etag = '' AND change <= @up_to;

-- These two look each name up by its key. With "name = ANY", a plan made while the table was small reads a whole collection.
-- name: DavObjectsNamed :many
SELECT * FROM dav_objects o WHERE o.etag <> '' AND ctid = ANY (ARRAY(
    SELECT (SELECT k.ctid FROM dav_objects k WHERE k.inbox_id = @inbox_id AND k.kind = @kind AND k.name = wanted) FROM unnest(@names::text[]) AS wanted
)) ORDER BY o.name;

-- name: DavObjectsWhole :many
SELECT sqlc.embed(o), (
    SELECT c.content FROM dav_contents c WHERE c.inbox_id = o.inbox_id AND c.kind = o.kind AND c.name = o.name
)::bytea AS content
FROM dav_objects o WHERE o.etag <> '' AND ctid = ANY (ARRAY(
    SELECT (SELECT k.ctid FROM dav_objects k WHERE k.inbox_id = @inbox_id AND k.kind = @kind AND k.name = wanted) FROM unnest(@names::text[]) AS wanted
)) ORDER BY o.name;

-- name: DavObjectFindName :one
SELECT name FROM dav_objects WHERE kind || inbox_id::text = @kind::text || (@inbox_id::inbox_id)::text AND uid = @uid AND uid <> '';

-- name: DavObjectList :many
SELECT * FROM dav_objects WHERE inbox_id = @inbox_id AND kind = @kind AND name > @after AND etag <> ''
ORDER BY name LIMIT @page_size::int;

-- "change > 0" always holds. It keeps the search for tombstones off this query's index.
-- name: DavObjectChanges :many
SELECT * FROM dav_objects
WHERE kind || inbox_id::text = @kind::text || (@inbox_id::inbox_id)::text
  AND change > 0 AND change > @after AND change <= @up_to AND (etag <> '' OR change > @deleted_after)
ORDER BY change LIMIT @page_size::int;

-- name: DavEventsLasting :many
SELECT * FROM dav_objects
WHERE inbox_id::text = (@inbox_id::inbox_id)::text
  AND lasting AND (ends_at, name) > (@after::timestamptz, @after_name::text) AND starts_at < @before::timestamptz
  AND (awaiting OR NOT @only_awaiting::boolean)
ORDER BY ends_at, name LIMIT @page_size::int;

-- name: DavEventsBrief :many
SELECT * FROM dav_objects
WHERE inbox_id::text = (@inbox_id::inbox_id)::text
  AND NOT lasting AND (starts_at, name) > (@after::timestamptz, @after_name::text) AND starts_at < @before::timestamptz
  AND ends_at > @ends_after::timestamptz AND (awaiting OR NOT @only_awaiting::boolean)
ORDER BY starts_at, name LIMIT @page_size::int;
