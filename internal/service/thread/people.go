package thread

import (
	"cmp"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/participant"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/service/access"
)

// People returns a thread's participants, its counterpart first. The result is the caller's to change.
func People(t db.Thread) participant.List {
	if t.Participants == nil {
		return participant.List{{
			Address: t.Counterpart, Name: t.CounterpartName, ReplyTo: t.ReplyTo, Written: t.Heard, ProvenAt: t.ProvenAt,
			Addressed: t.Origin == api.DirectionOutbound || t.LastOutboundAt != nil, Awaits: t.Unanswered,
		}}
	}
	people := slices.Clone(t.Participants)
	for i := range people {
		people[i].Awaits = people[i].Awaits && t.Unanswered // closing answers everyone
	}
	return people
}

// setPeople is the reverse of People. Most threads have one person, for whom the thread's own columns are enough.
func setPeople(t *db.Thread, people participant.List) {
	c := people[0]
	t.Counterpart, t.CounterpartName, t.ReplyTo, t.Heard, t.ProvenAt = c.Address, c.Name, c.ReplyTo, c.Written, c.ProvenAt
	if t.Unanswered = people.Awaiting(); len(people) > 1 || c.Vouched || t.Participants != nil {
		t.Participants = people
	}
}

func participantViews(space access.Space, people participant.List) []api.Participant {
	shown := make([]api.Participant, 0, len(people))
	for _, p := range people {
		if p.Address == "" { // the sender of mail with no From
			continue
		}
		view := api.Participant{
			Address: p.Address, Name: opt.NonZero(p.Name), ReplyTo: opt.NonZero(p.ReplyTo), HasWritten: p.Written,
			AwaitsAnswer: opt.NonZero(p.Awaits), Role: api.ParticipantRoleOutsider,
		}
		switch {
		case space.IsHuman(p.AnswerAt()):
			view.Role = api.ParticipantRoleHuman
		case space.IsColleague(p.AnswerAt()):
			view.Role = api.ParticipantRoleColleague
		}
		shown = append(shown, view)
	}
	return shown
}

// hearing is an incoming message's effect on the people of its thread.
type hearing struct {
	Incoming
	Filed
	box    access.Inbox
	people participant.List
	now    time.Time
}

// hear notes who wrote a message and whom it names. Automatic mail brings nobody in, unless it starts the thread.
func hear(box access.Inbox, in Incoming, filed *Filed, now time.Time) {
	t := &filed.Thread
	if in.Automatic && t.MessageCount > 0 {
		return
	}
	h := hearing{Incoming: in, Filed: *filed, box: box, people: People(*t), now: now}
	author := h.author()
	if !in.Automatic {
		author.Awaits = !in.Unsubscribes
		h.noteCopies(*author)
	}
	setPeople(t, h.people)
}

func (h *hearing) author() *participant.Participant {
	from := authorIn(h.box, h.Incoming, h.Thread.MessageCount == 0)
	switch {
	case from.Addr == "":
		return &h.people[0]
	case from.Addr != h.Mail.From.Addr: // what is proven is the sender's word for them
		p := h.include(from.Addr, from.Name)
		p.Written, p.Vouched = true, p.Vouched || h.Proven && !h.Local
		return p
	}
	p := h.people.Find(from.Addr)
	isNew := p == nil || p != &h.people[0] && !p.Is(from.Addr)
	if isNew {
		p = h.people.Add(participant.Participant{Address: from.Addr})
	}
	if p.Written = true; !h.Proven && p.ProvenAt != nil { // once they are proven, a forgery changes nothing
		return p
	}
	if !p.Is(from.Addr) { // the counterpart's Reply-To now writes for themselves, and takes its place
		h.people.Add(participant.Participant{Address: p.Address, Name: p.Name, Written: true, ProvenAt: p.ProvenAt})
		p = &h.people[0]
		p.Address, p.Name, p.ReplyTo = from.Addr, "", ""
	}
	replyTo := replyTo(h.box, h.Mail)
	if other := h.people.Find(replyTo); other != nil && other != p { // or an answer to one would go to the other
		replyTo = ""
	}
	if p.Name = cmp.Or(p.Name, from.Name); h.mayRedirect(isNew) {
		p.ReplyTo = replyTo
	}
	switch {
	case h.Local && p.ReplyTo != "": // or an agent could mail itself a Reply-To, and write to anyone unpaced
		p.ProvenAt = nil
	case h.Proven && !h.Mail.AutoReply:
		p.ProvenAt = &h.now
	}
	return p
}

// authorIn returns who wrote a message: its sender, or the person in Reply-To if it was sent for them. A site's form
// often sends under its owner's address, with no other mark.
func authorIn(box access.Inbox, in Incoming, startsThread bool) parse.Address {
	from, answerAt := in.Mail.From, replyTo(box, in.Mail)
	byOwnSite := startsThread && !in.Automatic && box.Space.IsInsider(from.Addr) && !box.Space.IsInsider(answerAt)
	if answerAt != "" && (in.Mail.Relayed || byOwnSite) && in.Authentication.DMARC != "fail" {
		return parse.Address{Name: in.Mail.Names[answerAt], Addr: answerAt}
	}
	return from
}

// mayRedirect reports whether a message's Reply-To is to be followed. Whoever has seen a thread can cite it, and anyone
// can guess a subject; so without authentication, nobody redirects the answers to a person whom others could pose as.
func (h *hearing) mayRedirect(isNew bool) bool {
	if h.Authentication.Aligned || h.Thread.MessageCount == 0 {
		return true
	}
	return !h.box.Space.IsInsider(h.Mail.From.Addr) && !h.BySubject && (isNew || len(h.people) == 1)
}

func (h *hearing) noteCopies(author participant.Participant) {
	for _, addr := range slices.Concat(h.Mail.To, h.Mail.Cc) {
		if h.box.Owns(addr) || address.SameMailbox(addr, h.To) || author.Has(addr) || !usable(addr) {
			continue
		}
		if len(h.people) == participant.Max && h.people.Find(addr) == nil { // a copy is not worth forgetting anyone for
			continue
		}
		p := h.include(addr, h.Mail.Names[addr])
		p.Vouched = p.Vouched || h.Proven && p.Is(addr)
	}
}

// include returns the participant who has an address, adding them if need be.
func (h *hearing) include(addr, name string) *participant.Participant {
	if p := h.people.Find(addr); p != nil {
		return p
	}
	return h.people.Add(participant.Participant{Address: addr, Name: name})
}

// noteRecipients notes that we have written to a letter's people. A blind recipient is no participant.
func noteRecipients(box access.Inbox, people participant.List, letter compose.Letter) participant.List {
	for _, addr := range slices.Concat([]string{letter.To.Address}, letter.AlsoTo, letter.Cc) {
		p := people.Find(addr)
		if p == nil && box.Owns(addr) {
			continue
		}
		if p == nil {
			p = people.Add(participant.Participant{Address: addr})
		}
		p.Addressed = true
	}
	people.Settle(letter.Recipients()...)
	return people
}

// replyTo is a message's Reply-To, if it is a usable address other than its sender's and the inbox's.
func replyTo(box access.Inbox, mail *parse.Message) string {
	if !usable(mail.ReplyTo) || mail.ReplyTo == mail.From.Addr || box.Owns(mail.ReplyTo) {
		return ""
	}
	return mail.ReplyTo
}

// usable reports whether mail can be sent to an address that a header gave.
func usable(addr string) bool {
	if addr == "" {
		return false
	}
	_, err := address.Parse(addr)
	return err == nil
}
