version: "2"
sql:
  - engine: postgresql
    schema: schema
    queries: queries
    gen:
      go:
        package: db
        out: gen/db
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        emit_empty_slices: true
        initialisms: [id, html, url, dkim, uid]
        rename: { inbox_ids: InboxIDs, message_ids: MessageIDs, space_ids: SpaceIDs, header_ids: HeaderIDs, thread_ids: ThreadIDs }
        overrides:
          - { db_type: pg_catalog.int4, go_type: int }
          - { db_type: pg_catalog.int4, nullable: true, go_type: { type: int, pointer: true } }
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
          # A zero identifier is NULL, so one Go type serves both kinds of column.
          - { db_type: space_id, go_type: &space github.com/facteur-mail/facteur/internal/platform/id.Space }
          - { db_type: space_id, nullable: true, go_type: *space }
          - { db_type: key_id, go_type: &key github.com/facteur-mail/facteur/internal/platform/id.Key }
          - { db_type: key_id, nullable: true, go_type: *key }
          - { db_type: inbox_id, go_type: &inbox github.com/facteur-mail/facteur/internal/platform/id.Inbox }
          - { db_type: inbox_id, nullable: true, go_type: *inbox }
          - { db_type: thread_id, go_type: &thread github.com/facteur-mail/facteur/internal/platform/id.Thread }
          - { db_type: thread_id, nullable: true, go_type: *thread }
          - { db_type: message_id, go_type: &message github.com/facteur-mail/facteur/internal/platform/id.Message }
          - { db_type: message_id, nullable: true, go_type: *message }
          - { db_type: attachment_id, go_type: &attachment github.com/facteur-mail/facteur/internal/platform/id.Attachment }
          - { db_type: attachment_id, nullable: true, go_type: *attachment }
          - { db_type: domain_id, go_type: &domain github.com/facteur-mail/facteur/internal/platform/id.Domain }
          - { db_type: domain_id, nullable: true, go_type: *domain }
          - { db_type: event_id, go_type: &event github.com/facteur-mail/facteur/internal/platform/id.Event }
          - { db_type: event_id, nullable: true, go_type: *event }
          - { db_type: audience_id, go_type: &audience github.com/facteur-mail/facteur/internal/platform/id.Audience }
          - { db_type: audience_id, nullable: true, go_type: *audience }
          - { db_type: campaign_id, go_type: &campaign github.com/facteur-mail/facteur/internal/platform/id.Campaign }
          - { db_type: campaign_id, nullable: true, go_type: *campaign }
          # Columns that hold one of the spec's enums.
          - { column: spaces.language, go_type: github.com/facteur-mail/facteur/gen/api.Language }
          - { column: domains.status, go_type: github.com/facteur-mail/facteur/gen/api.DomainStatus }
          - { column: quarantine.reason, go_type: github.com/facteur-mail/facteur/gen/api.QuarantineReason }
          - { column: webhook_deliveries.type, go_type: github.com/facteur-mail/facteur/gen/api.EventType }
          - { column: webhook_deliveries.status, go_type: github.com/facteur-mail/facteur/gen/api.DeliveryStatus }
          - { column: app_passwords.access, go_type: github.com/facteur-mail/facteur/gen/api.DeviceAccess }
          - { column: campaigns.status, go_type: github.com/facteur-mail/facteur/gen/api.CampaignStatus }
          - { column: keys.kind, go_type: github.com/facteur-mail/facteur/gen/api.KeyKind }
          - { column: inboxes.status, go_type: github.com/facteur-mail/facteur/gen/api.InboxState }
          - { column: threads.status, go_type: github.com/facteur-mail/facteur/gen/api.ThreadStatus }
          - { column: threads.origin, go_type: github.com/facteur-mail/facteur/gen/api.Direction }
          - { column: "message*.direction", go_type: github.com/facteur-mail/facteur/gen/api.Direction }
          - { column: outbox.status, go_type: github.com/facteur-mail/facteur/gen/api.MessageStatus }
          - { column: message_views.status, go_type: github.com/facteur-mail/facteur/gen/api.MessageStatus }
          - { column: "*.hold", go_type: github.com/facteur-mail/facteur/gen/api.Rule }
          - { column: subscriptions.plan, go_type: github.com/facteur-mail/facteur/gen/api.PlanCode }
          - { column: subscriptions.status, go_type: github.com/facteur-mail/facteur/gen/api.SubscriptionStatus }
          - { column: subscriptions.last_payment, go_type: github.com/facteur-mail/facteur/gen/api.PaymentStatus }
          - { column: suppressions.reason, go_type: github.com/facteur-mail/facteur/gen/api.SuppressionReason }
          - { column: events.actor_kind, go_type: github.com/facteur-mail/facteur/gen/api.ActorKind }
          - { column: keys.permissions, go_type: { import: github.com/facteur-mail/facteur/gen/api, type: Permission, slice: true } }
          - { column: "message*.warnings", go_type: { import: github.com/facteur-mail/facteur/gen/api, type: Warning, slice: true } }
          - { column: "message*.addressed_as", go_type: github.com/facteur-mail/facteur/gen/api.AddressedAs }
          - { column: "message*.spellings", go_type: github.com/facteur-mail/facteur/internal/platform/address.Spellings }
          - { column: threads.participants, go_type: github.com/facteur-mail/facteur/internal/mail/participant.List }
          - { column: outbox.outcomes, go_type: { import: github.com/facteur-mail/facteur/gen/api, type: Outcome, slice: true } }
          - { column: webhooks.types, go_type: { import: github.com/facteur-mail/facteur/gen/api, type: EventType, slice: true } }
