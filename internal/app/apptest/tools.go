package apptest

import (
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// IssueKey creates a key, and returns its holder.
func (a Agent) IssueKey(args Args) (Agent, api.Key) {
	a.Server.T.Helper()
	issued := Call[api.IssuedKey](a, "create_key", args)
	a.Key = issued.APIKey
	return a, issued.Key
}

// Confined returns the agent with a new key that reaches only its inbox.
func (a Agent) Confined() (Agent, api.Key) {
	a.Server.T.Helper()
	return a.Human().IssueKey(Args{"name": "confined", "inbox_ids": []any{a.Inbox.ID}})
}

// Settings reads the space's settings.
func (a Agent) Settings() api.Settings {
	a.Server.T.Helper()
	return Call[api.Settings](a, "get_settings", Args{})
}

// Journal returns the entries that list_events gives for filters, newest first.
func (a Agent) Journal(filters Args) []api.LogEntry {
	a.Server.T.Helper()
	return Call[api.LogPage](a, "list_events", filters).Events
}

// LastAct returns the kind of the newest entry, and who made it.
func (a Agent) LastAct() string {
	a.Server.T.Helper()
	entry := a.Journal(Args{"limit": 1})[0]
	return entry.Kind + " by " + entry.Actor.Name
}

// Feed reads event_feed.
func (a Agent) Feed(args ...any) api.EventFeed {
	a.Server.T.Helper()
	return Ask[api.EventFeed](a, "event_feed", args...)
}

// Types lists the types of events, in their order.
func Types(events []api.Envelope) []api.EventType {
	return Each(events, func(e api.Envelope) api.EventType { return e.Type })
}

// Look is a wait that returns at once.
func (a Agent) Look(args ...any) api.Arrivals {
	a.Server.T.Helper()
	return Ask[api.Arrivals](a, "wait_for_message", append(args, "timeout_seconds", 0)...)
}

// Subjects lists the subjects of messages, in their order.
func Subjects(messages []api.Message) []string {
	return Each(messages, func(m api.Message) string { return m.Subject })
}

// Search searches the agent's mail.
func (a Agent) Search(query string, args ...any) api.SearchResult {
	a.Server.T.Helper()
	return Ask[api.SearchResult](a, "search_messages", append(args, "query", query)...)
}

// Found lists the subjects that Search finds.
func (a Agent) Found(query string, args ...any) []string {
	a.Server.T.Helper()
	return Each(a.Search(query, args...).Items, func(m api.Match) string { return m.Subject })
}

// Status returns a message's status.
func (a Agent) Status(message id.Message) api.MessageStatus {
	a.Server.T.Helper()
	return a.Message(message).Message.Status
}

// StatusAndCode is a message's status and its status code.
func (a Agent) StatusAndCode(message id.Message) string {
	m := a.Message(message).Message
	return strings.TrimSpace(string(m.Status) + " " + opt.Value(m.StatusCode))
}

// Deletion returns the arguments that delete the agent's inbox.
func (a Agent) Deletion() Args { return Args{"inbox_id": a.Inbox.ID, "confirm": true} }

// Suspend stops the agent's inbox.
func (a Agent) Suspend() {
	a.Server.Must(a.Server.Operator().Suspend(a.Server.T.Context(), a.Inbox.Address, "Too many dead addresses."))
}

// ClosingCode takes the first step of close_space, and returns the arguments of the second.
func (a Agent) ClosingCode() Args {
	a.Server.T.Helper()
	a.Do("close_space", Args{})
	return Args{"confirmation_code": a.Server.Code(a.HumanEmail)}
}
