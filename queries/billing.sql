-- name: SubscriptionGet :one
SELECT sqlc.embed(s), coalesce(u.emails, 0)::int AS emails
FROM subscriptions s LEFT JOIN plan_usage u ON u.space_id = s.space_id AND u.since = s.paid_from
WHERE s.space_id = @space_id;

-- name: SubscriptionSpace :one
SELECT space_id FROM subscriptions WHERE customer = @customer::text;

-- name: SubscriptionOpen :exec
INSERT INTO subscriptions (space_id) VALUES (@space_id) ON CONFLICT DO NOTHING;

-- It is due for a check from here on, in case the node that leased it never comes back.
-- name: SubscriptionLease :one
UPDATE subscriptions SET holder = @holder, held_until = now() + make_interval(secs => @seconds::int), check_at = @check_at
WHERE space_id = @space_id AND held_until < now()
RETURNING *;

-- name: SubscriptionRelease :exec
UPDATE subscriptions SET held_until = 'epoch' WHERE space_id = @space_id AND holder = @holder;

-- name: SubscriptionSave :execrows
UPDATE subscriptions SET
    customer = $2, plan = $3, status = $4, last_payment = $5, paid_from = $6, paid_until = $7, restore_renewal = $8, check_at = $9
WHERE space_id = $1 AND holder = $10;

-- name: SubscriptionsDue :many
SELECT space_id FROM subscriptions WHERE check_at <= @now::timestamptz ORDER BY check_at LIMIT @page_size::int;

-- It changes nothing once the month's volume is used up.
-- name: PlanUsageAdd :execrows
INSERT INTO plan_usage AS u (space_id, since, emails) VALUES (@space_id, @since, 1)
ON CONFLICT (space_id) DO UPDATE SET since = excluded.since, emails = CASE WHEN u.since = excluded.since THEN u.emails + 1 ELSE 1 END
WHERE u.since <> excluded.since OR u.emails < @most::int;

-- name: InvoiceSave :exec
INSERT INTO invoices (id, space_id, number, issued_at, amount_cents, status, url) VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (id) DO UPDATE SET status = excluded.status, url = excluded.url;

-- name: InvoiceList :many
SELECT * FROM invoices WHERE space_id = @space_id ORDER BY issued_at DESC, number DESC;

-- name: InvoiceListAll :many
SELECT * FROM invoices ORDER BY issued_at, number;
