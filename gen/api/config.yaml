package: api
output: gen/api/api.gen.go
generate: { models: true, chi-server: true, strict-server: true }
compatibility: { always-prefix-enum-values: true }
additional-imports:
  - package: github.com/facteur-mail/facteur/internal/platform/address
  - package: github.com/facteur-mail/facteur/internal/platform/clock
  - package: github.com/facteur-mail/facteur/internal/platform/id
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [MCP, DKIM, SPF, DMARC, MX, IMAP]
  skip-enum-validate: true
  overlay: { path: gen/api/overlay.yaml }
  type-mapping:
    string:
      formats:
        date-time: { type: clock.Instant }
        address: { type: address.Arg }
        recipient: { type: address.Written }
        space-id: { type: id.Space }
        key-id: { type: id.Key }
        inbox-id: { type: id.Inbox }
        thread-id: { type: id.Thread }
        message-id: { type: id.Message }
        attachment-id: { type: id.Attachment }
        domain-id: { type: id.Domain }
        audience-id: { type: id.Audience }
        campaign-id: { type: id.Campaign }
        event-id: { type: id.Event }
