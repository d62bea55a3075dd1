package outbox

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// setOutcome ends the wait of one recipient's copy. The message's own status follows its main recipient.
func setOutcome(m *db.Outbox, recipient string, status api.MessageStatus, code string) {
	m.Pending = slices.DeleteFunc(slices.Clone(m.Pending), func(r string) bool { return r == recipient })
	if len(m.Pending) == 0 {
		m.DueAt = nil
	}
	if recipient == m.Recipient {
		m.Status, m.StatusCode = status, code
		return
	}
	m.Outcomes = slices.DeleteFunc(slices.Clone(m.Outcomes), func(o api.Outcome) bool { return o.Address == recipient })
	m.Outcomes = append(m.Outcomes, api.Outcome{Address: recipient, Status: status, StatusCode: opt.NonZero(code)})
}

func outcomeOf(m db.Outbox, recipient string) api.Outcome {
	if i := slices.IndexFunc(m.Outcomes, func(o api.Outcome) bool { return o.Address == recipient }); i >= 0 && recipient != m.Recipient {
		return m.Outcomes[i]
	}
	if slices.Contains(m.Pending, recipient) && !slices.Contains(m.Pending, m.Recipient) { // it waits for a retry
		return api.Outcome{Address: recipient, Status: api.MessageStatusQueued}
	}
	return api.Outcome{Address: recipient, Status: m.Status, StatusCode: opt.NonZero(m.StatusCode)}
}

// Outcomes returns what became of each recipient's copy of one of our messages.
func Outcomes(ctx context.Context, q store.Session, message api.Message) ([]api.Outcome, error) {
	recipients := recipientsOf(message)
	if len(recipients) == 1 {
		return []api.Outcome{{Address: message.To, Status: message.Status, StatusCode: message.StatusCode}}, nil
	}
	m, err := q.OutboxGet(ctx, message.ID)
	outcomes := make([]api.Outcome, len(recipients))
	for i, recipient := range recipients {
		outcomes[i] = outcomeOf(m, recipient)
	}
	return outcomes, access.OrNotFound(err)
}

// leftOut returns those whom a message would have gone to, had they not been blocked when it was written.
func leftOut(m db.Outbox, message api.Message) []api.Outcome {
	return slices.DeleteFunc(slices.Clone(m.Outcomes), func(o api.Outcome) bool { return slices.Contains(recipientsOf(message), o.Address) })
}

func recipientsOf(message api.Message) []string {
	return slices.Concat(message.ToAddresses, message.Cc, opt.Value(message.Bcc))
}
