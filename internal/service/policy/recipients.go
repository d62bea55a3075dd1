package policy

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/service/space"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

const (
	maxOnlyCopied = 20 // people of one thread who get answers without having written
	standingReach = 50 // messages of a guest's that an invitation looks at
)

// byStrictness lists the lanes, the freest first.
var byStrictness = []pacing.Lane{pacing.Own, pacing.Answer, pacing.Unproven, pacing.Cold}

func strictness(a, b pacing.Lane) int {
	return slices.Index(byStrictness, a) - slices.Index(byStrictness, b)
}

// chooseLane gives each recipient a lane, and the message the strictest of them.
func (j *judge) chooseLane(ctx context.Context) error {
	space, recipients := j.Box.Space, j.Letter.Recipients()
	hosted, err := space.Hosts(ctx, j.tx.Session, recipients...)
	j.Lane, j.lanes = pacing.Own, make(map[string]pacing.Lane, len(recipients))
	for _, recipient := range recipients {
		lane := laneAmong(j.people, recipient)
		switch {
		case space.IsHuman(recipient) || slices.Contains(hosted, recipient):
			lane = pacing.Own
		case space.IsColleague(recipient):
			lane = pacing.Answer
		case lane == pacing.Unproven && j.lanes[j.Letter.To.Address] == pacing.Answer && j.people.Find(recipient).Is(recipient): // a fellow author
			lane = pacing.Answer
		case lane.Paced() && j.Letter.Calendar != "" && err == nil:
			lane, err = j.laneOfGuest(ctx, recipient, lane)
		}
		if j.lanes[recipient] = lane; lane == pacing.Answer {
			j.ExtraAnswers++
		}
		if strictness(lane, j.Lane) > 0 {
			j.Lane = lane
		}
	}
	if j.Lane == pacing.Answer { // the lane itself counts one
		j.ExtraAnswers--
	}
	return err
}

// laneAmong returns the lane of mail to someone, by what a thread knows of them.
func laneAmong(people participant.List, recipient string) pacing.Lane {
	switch p := people.Find(recipient); {
	case p == nil:
		return pacing.Cold
	case p.ProvenAt != nil, p.Vouched && p.Is(recipient):
		return pacing.Answer
	case p.Written:
		return pacing.Unproven
	}
	return pacing.Cold
}

// laneOfGuest returns the freest lane that any of the inbox's conversations gives to someone.
func (j *judge) laneOfGuest(ctx context.Context, guest string, lane pacing.Lane) (pacing.Lane, error) {
	threads, err := j.tx.ThreadListWith(ctx, db.ThreadListWithParams{InboxID: j.Box.ID, Address: guest, Reach: standingReach})
	for _, t := range threads {
		if there := laneAmong(thread.People(t), guest); strictness(there, lane) < 0 {
			lane = there
		}
	}
	return lane, err
}

// copies lets a conversation, and mail that is not cold, be copied to participants and to insiders.
func (j *judge) copies(ctx context.Context) error {
	copies := j.Letter.Recipients()[1:]
	if len(copies) == 0 {
		return nil
	}
	if len(copies) >= participant.Max {
		return refusal.New(tools.CcNotAllowed, "limit", participant.Max).Worded("too_many")
	}
	if j.Box.Space.AllowFirstMessageExtras && !j.people.Conversing() {
		trial, err := space.TrialOf(ctx, j.tx.Session, j.cfg, j.Box.Space) // which counts only a message's main recipient
		if trial == nil || !j.Lane.Paced() || address.Domain(j.Letter.From.Address) != j.cfg.Domain {
			return err
		}
	}
	takesCopies := j.people.Conversing() || j.lanes[j.Letter.To.Address] != pacing.Cold
	for _, cc := range copies {
		if p := j.people.Find(cc); !takesCopies || j.lanes[cc].Paced() && (p == nil || !p.Is(cc)) { // anyone can be named in a Reply-To
			return refusal.New(tools.CcNotAllowed, "address", cc)
		}
	}
	return nil
}

// onlyCopied guards those who have never written. Anyone can put any address in Cc, so it takes a proven message to
// bring them in, and one thread brings in only so many.
func (j *judge) onlyCopied(context.Context) error {
	recipients, reached, grows := j.Letter.Recipients(), 0, false
	for _, p := range j.people[1:] {
		var lane pacing.Lane // none, unless this message goes to them
		if i := slices.IndexFunc(recipients, p.Has); i >= 0 {
			lane = j.lanes[recipients[i]]
		}
		if p.Written || j.Box.Space.IsInsider(p.Address) || lane == pacing.Own {
			continue
		}
		isNew := lane != "" && !p.Addressed
		if isNew && lane == pacing.Cold {
			return refusal.New(tools.CcNotAllowed, "address", p.Address).Worded("unproven")
		}
		if grows = grows || isNew; p.Vouched && (isNew || p.Addressed) {
			reached++
		}
	}
	if grows && reached > maxOnlyCopied {
		return refusal.New(tools.CcNotAllowed, "limit", maxOnlyCopied).Worded("only_copied")
	}
	return nil
}
