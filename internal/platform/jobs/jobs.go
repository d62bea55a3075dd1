// Package jobs names the background jobs and runs them on River. A job may run twice, so it rereads state.
package jobs

import (
	"github.com/riverqueue/river"

	"github.com/facteur-mail/facteur/internal/platform/id"
)

// Arguments that concern a space name it as space_id, which is how erasure finds them.

// Notice mails a space's human. Its text is the catalogue's entry for Topic, filled with Facts.
type Notice struct {
	SpaceID id.Space          `json:"space_id"`
	To      string            `json:"to"`
	Topic   string            `json:"topic"`
	Facts   map[string]string `json:"facts"`
}

// Kind implements river.JobArgs.
func (Notice) Kind() string { return "notice" }

// InsertOpts gives a notice about two days of retries.
func (Notice) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 16} }

// SignInCode mails a code to an address, if it is a human's. The address is sealed, since no space's erasure finds it.
type SignInCode struct {
	Address []byte `json:"address"`
}

// Kind implements river.JobArgs.
func (SignInCode) Kind() string { return "signin_code" }

// InsertOpts gives up within a minute, as the person who waits will have.
func (SignInCode) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 3} }

// Breaker checks whether an inbox has had too many bounces or complaints.
type Breaker struct {
	SpaceID id.Space `json:"space_id"`
	InboxID id.Inbox `json:"inbox_id"`
}

// Kind implements river.JobArgs.
func (Breaker) Kind() string { return "breaker" }

// Campaign has a campaign write what is due.
type Campaign struct {
	SpaceID    id.Space    `json:"space_id"`
	CampaignID id.Campaign `json:"campaign_id"`
}

// Kind implements river.JobArgs.
func (Campaign) Kind() string { return "campaign" }

// CampaignExit ends a space's campaigns for someone who may have asked to stop.
type CampaignExit struct {
	SpaceID id.Space `json:"space_id"`
	Email   string   `json:"email"`
}

// Kind implements river.JobArgs.
func (CampaignExit) Kind() string { return "campaign_exit" }

// Billing asks the payment provider about a space.
type Billing struct {
	SpaceID id.Space `json:"space_id"`
}

// Kind implements river.JobArgs.
func (Billing) Kind() string { return "billing" }

// Webhook posts one event. Round tells it from the job of a later retry by hand.
type Webhook struct {
	SpaceID id.Space `json:"space_id"`
	EventID id.Event `json:"event_id"`
	Round   int      `json:"round"`
}

// Kind implements river.JobArgs.
func (Webhook) Kind() string { return "webhook" }

// InsertOpts gives webhooks their own queue, so that a slow endpoint delays no mail to a human.
func (Webhook) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: webhookQueue} }

// OperatorMail forwards a message for postmaster@ or abuse@ to the operator.
type OperatorMail struct {
	ID int64 `json:"id"`
}

// Kind implements river.JobArgs.
func (OperatorMail) Kind() string { return "operator_mail" }

// SandboxAnswer has a simulated correspondent answer a message that it was sent.
type SandboxAnswer struct {
	SpaceID       id.Space `json:"space_id,omitzero"` // of the sender; none for the server's own mail
	Correspondent string   `json:"correspondent"`
	ReturnPath    string   `json:"return_path"`
	Raw           []byte   `json:"raw"`
}

// Kind implements river.JobArgs.
func (SandboxAnswer) Kind() string { return "sandbox_answer" }

// Chore runs one piece of recurring work, by name.
type Chore struct {
	Name string `json:"name"`
}

// Kind implements river.JobArgs.
func (Chore) Kind() string { return "chore" }
