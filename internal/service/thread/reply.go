package thread

import (
	"cmp"
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// A refusal names no more choices than this.
const maxChoices = 10

// Audience is whom a caller says that a reply is for. The zero value means the counterpart, if that is beyond doubt.
type Audience struct {
	To  string // one participant
	All bool   // the author, To and Cc of the message answered
}

// Reply completes a letter with what its thread says: its recipients, its ancestors, and defaults for the rest.
func Reply(ctx context.Context, tx *store.Tx, box access.Inbox, t db.Thread, audience Audience, letter compose.Letter) (compose.Letter, error) {
	whole, err := trailOf(ctx, tx, t.ID)
	if err != nil {
		return letter, err
	}
	r := replying{box: box, people: People(t), trail: whole}
	if err := r.choose(audience); err != nil {
		return letter, err
	}
	if letter.To = (compose.Person{Address: r.to.AnswerAt()}); r.to.ReplyTo == "" {
		letter.To.Name = r.to.Name
	}
	if !usable(letter.To.Address) {
		return letter, refusal.Invalid("thread_id", "no_addressee")
	}
	letter.Cc = slices.Concat(r.copies, letter.Cc)
	letter.Spellings = slices.Clone(letter.Spellings)
	for _, addr := range letter.Recipients() {
		letter.Spellings.Fold(whole.spelling(addr))
	}
	seen := r.trail.seenBy(r.to)
	letter.From = compose.Person{Name: box.DisplayName, Address: cmp.Or(letter.From.Address, slices.Concat(seen, whole).ourAddress(box))}
	letter.Subject = cmp.Or(letter.Subject, ReplySubject(t.Subject))
	letter.Ancestors, err = seen.references(ctx, tx)
	return letter, err
}

// replying is the choice of a reply's recipients.
type replying struct {
	box    access.Inbox
	people participant.List
	trail  trail
	to     participant.Participant
	copies []string
}

func (r *replying) choose(audience Audience) error {
	switch {
	case audience.To != "":
		return r.chooseNamed(audience.To)
	case len(r.trail) == 1 && r.trail[0].Message.Automatic:
		return refusal.New(tools.AutomaticMail, "address", r.people[0].AnswerAt())
	case audience.All:
		return r.chooseAll()
	}
	r.to = r.people[0]
	if len(r.trail) > 0 && !r.isWithCounterpart(r.trail[0].Message) {
		return r.unclear()
	}
	return nil
}

func (r *replying) isWithCounterpart(m db.Message) bool {
	counterpart := r.people[0]
	switch {
	case !isIncoming(m):
		return len(r.people) == 1 || counterpart.Has(m.ToAddress) && len(m.AlsoTo) == 0
	case r.box.Space.IsInsider(authorOf(m)) && counterpart.ReplyTo != "": // an answer to their own note must not follow an earlier Reply-To
		return cmp.Or(m.ReplyTo, m.FromAddress) == counterpart.ReplyTo
	}
	return counterpart.Has(authorOf(m)) || authorOf(m) == counterpart.Address
}

// chooseNamed follows a participant's Reply-To, but never away from the human or a colleague: what is meant for them
// may be meant for nobody else.
func (r *replying) chooseNamed(addr string) error {
	p := r.people.Find(addr)
	if p == nil {
		return refusal.Invalid("to", "participant", "choices", r.choices())
	}
	if r.to = *p; r.box.Space.IsInsider(addr) && p.Is(addr) {
		r.to.ReplyTo = ""
	}
	return nil
}

// chooseAll answers the newest message from a person or, if nobody has written, follows up our own newest.
func (r *replying) chooseAll() error {
	newest := slices.IndexFunc(r.trail, func(row db.MessageTrailRow) bool { return isIncoming(row.Message) && !row.Message.Automatic })
	switch {
	case newest >= 0:
		r.trail = r.trail[newest:]
	case len(r.trail) == 0 || len(r.trail) == trailLength:
		return r.unclear()
	}
	m := r.trail[0].Message
	main, others := authorOf(m), slices.Concat(m.ToAddresses, m.Cc)
	if !isIncoming(m) {
		main, others = m.ToAddress, slices.Concat(m.AlsoTo, m.Cc)
	}
	p := r.people.Find(main)
	if p == nil {
		return r.unclear()
	}
	r.to = *p
	r.copies = slices.DeleteFunc(others, func(addr string) bool { return r.box.Owns(addr) || r.to.Has(addr) || !usable(addr) })
	return nil
}

func (r *replying) unclear() error {
	return refusal.New(tools.RecipientUnclear, "choices", r.choices())
}

// choices lists the participants: the counterpart, then those who await an answer, then the others.
func (r *replying) choices() []string {
	var awaiting, others []string
	for i, p := range r.people {
		if i == 0 || p.Awaits {
			awaiting = append(awaiting, p.AnswerAt())
		} else {
			others = append(others, p.AnswerAt())
		}
	}
	choices := slices.DeleteFunc(append(awaiting, others...), func(addr string) bool { return !usable(addr) })
	return choices[:min(len(choices), maxChoices)]
}
