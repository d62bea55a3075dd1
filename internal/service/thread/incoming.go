package thread

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

// Incoming is one inbox's copy of a message that has arrived.
type Incoming struct {
	Mail           *parse.Message
	Raw            []byte
	Words          Words
	To             string // the address that it was delivered to
	Fingerprint    []byte
	Automatic      bool
	Local          bool // it comes from an inbox of this server
	Cut            bool // only its start could be taken
	Authentication api.Authentication
	About          id.Thread // the thread that a report belongs in, whatever it cites
}

// Filed is where a message went, and what it proved.
type Filed struct {
	Thread          db.Thread
	Message         id.Message
	Answers         id.Message  // the message of ours that it cites, if any
	Campaign        id.Campaign // of that message
	Proven          bool        // it comes from the address in its From
	FromCounterpart bool
}

// File stores an incoming message in the thread that it cites, or else in a new one.
func File(ctx context.Context, tx *store.Tx, box access.Inbox, in Incoming) (Filed, error) {
	filed, err := Place(ctx, tx, box, in)
	if err != nil {
		return Filed{}, err
	}
	t, mail, now := &filed.Thread, in.Mail, tx.Now()
	isReply := !in.Automatic && (t.LastOutboundAt != nil || !filed.Answers.IsZero())
	if filed.FromCounterpart && (!in.Automatic || t.MessageCount == 0) {
		hear(t, in, filed.Proven, now)
	}
	t.Unread, t.LastInboundAt = true, &now
	if !in.Automatic {
		await(t, isReply)
	}

	if in.Mail, err = withAnswersInHistory(ctx, tx, *t, mail); err != nil {
		return Filed{}, err
	}
	m, body, err := incomingRows(box, in, now)
	if err != nil {
		return Filed{}, err
	}
	if err := add(ctx, tx, t, &m, body); err != nil {
		return Filed{}, err
	}
	if filed.Message = m.ID; !filed.Answers.IsZero() {
		answered, err := tx.OutboxGet(ctx, filed.Answers)
		if err != nil {
			return Filed{}, err
		}
		filed.Campaign = answered.CampaignID
	}
	record(tx, box, filed, mail.From.Addr, isReply)
	tx.Signal(ArrivalTopic(box.SpaceID, box.ID), ArrivalTopic(box.SpaceID, id.Inbox{}))
	return filed, errors.Join(index(ctx, tx, m, in.Words), keepRaw(ctx, tx, m, in))
}

// ArrivalTopic is signalled when mail arrives in an inbox or, for the zero inbox, anywhere in a space.
func ArrivalTopic(space id.Space, inbox id.Inbox) string {
	if inbox.IsZero() {
		return space.String()
	}
	return inbox.String()
}

// Place finds where File would put a message. A subject alone never joins one: anybody can write the same subject.
func Place(ctx context.Context, tx *store.Tx, box access.Inbox, in Incoming) (Filed, error) {
	filed, from := Filed{Proven: in.Authentication.Aligned}, in.Mail.From
	thread := in.About
	if citations := slices.Concat(in.Mail.References, in.Mail.InReplyTo); len(citations) > 0 {
		cited, err := tx.MessageFindCited(ctx, db.MessageFindCitedParams{InboxID: box.ID, HeaderIDs: citations})
		if err != nil {
			return Filed{}, err
		}
		slices.SortStableFunc(cited, func(a, b db.MessageFindCitedRow) int { // nearest ancestor first
			return slices.Index(citations, b.HeaderID) - slices.Index(citations, a.HeaderID)
		})
		for _, m := range cited {
			thread = cmp.Or(thread, m.ThreadID)
			if m.Direction != api.DirectionOutbound || m.ThreadID != thread {
				continue
			}
			filed.Answers = cmp.Or(filed.Answers, m.ID)
			sentToThem := sameMailbox(from.Addr, m.ToAddress) || slices.Contains(m.Cc, from.Addr)
			filed.Proven = filed.Proven || sentToThem && in.Authentication.DMARC != "fail"
		}
	}
	if thread.IsZero() {
		filed.Thread = Start(box, api.DirectionInbound, in.Mail.Subject, compose.Person{Name: from.Name, Address: from.Addr})
		filed.FromCounterpart = from.Addr != ""
		return filed, nil
	}
	var err error
	filed.Thread, err = tx.ThreadGet(ctx, thread)
	filed.FromCounterpart = sameMailbox(from.Addr, filed.Thread.Counterpart) || sameMailbox(from.Addr, filed.Thread.ReplyTo)
	return filed, err
}

// hear notes that the counterpart has written. Once they are proven, a forgery cannot redirect the answers.
func hear(t *db.Thread, in Incoming, proven bool, now time.Time) {
	t.Heard = true
	if !proven && t.ProvenAt != nil {
		return
	}
	from := in.Mail.From
	if !sameMailbox(from.Addr, t.Counterpart) { // the customer behind a contact form now writes for themselves
		t.Counterpart, t.CounterpartName = from.Addr, ""
	}
	t.CounterpartName, t.ReplyTo = cmp.Or(t.CounterpartName, from.Name), replyTo(in.Mail)
	switch {
	case in.Local && t.ReplyTo != "": // or an agent could mail itself a Reply-To, and write to anyone unpaced
		t.ProvenAt = nil
	case proven && !in.Mail.AutoReply:
		t.ProvenAt = &now
	}
}

// await notes that a person has written.
func await(t *db.Thread, isReply bool) {
	t.Unanswered, t.Hidden = true, false
	switch {
	case isFinal(*t):
	case isReply:
		t.Status = api.ThreadStatusReplied
	default:
		t.Status = api.ThreadStatusOpen
	}
}

func incomingRows(box access.Inbox, in Incoming, now time.Time) (db.Message, db.MessageBody, error) {
	mail := in.Mail
	m := db.Message{
		Direction: api.DirectionInbound, FromAddress: mail.From.Addr, FromName: mail.From.Name, ToAddress: in.To,
		Cc:      slices.DeleteFunc(slices.Concat(mail.To, mail.Cc), box.Owns), // from the header: never a blind recipient
		ReplyTo: replyTo(mail), Subject: mail.Subject, Correspondent: address.Untagged(mail.From.Addr), HeaderID: mail.MessageID,
		Fingerprint: in.Fingerprint, HasHTML: mail.HTML != "", AttachmentCount: len(mail.Attachments), Automatic: in.Automatic,
		Warnings: warnings(box, in), CreatedAt: now,
	}
	body := db.MessageBody{Text: mail.Text, Ancestors: mail.References, Codes: mail.Codes}
	if len(mail.References) == 0 && len(mail.InReplyTo) == 1 { // RFC 5322 §3.6.4
		body.Ancestors = mail.InReplyTo
	}
	if mail.NewText != mail.Text {
		body.NewText = &mail.NewText
	}
	links := make([]api.Link, len(mail.Links))
	for i, link := range mail.Links {
		links[i] = api.Link{URL: link.URL, Text: link.Text}
	}
	var linksErr, verdictErr error
	body.Links, linksErr = json.Marshal(links)
	body.Authentication, verdictErr = json.Marshal(in.Authentication)
	return m, body, errors.Join(linksErr, verdictErr)
}

func warnings(box access.Inbox, in Incoming) []api.Warning {
	var found []api.Warning
	warn := func(warning api.Warning, applies bool) {
		if applies {
			found = append(found, warning)
		}
	}
	warn(api.WarningHiddenContent, in.Mail.Hidden)
	warn(api.WarningDMARCFailed, in.Authentication.DMARC == "fail")
	warn(api.WarningForgedOwnAddress, !in.Local && box.Owns(in.Mail.From.Addr))
	warn(api.WarningUnreadable, in.Mail.Unreadable)
	warn(api.WarningIncomplete, in.Cut)
	return found
}

func keepRaw(ctx context.Context, tx *store.Tx, m db.Message, in Incoming) error {
	for part, file := range in.Mail.Attachments {
		err := tx.AttachmentInsert(ctx, db.AttachmentInsertParams{
			ID: id.New[id.Attachment](), MessageID: m.ID, Filename: file.Filename, ContentType: file.ContentType,
			Size: len(file.Content), Part: &part,
		})
		if err != nil {
			return err
		}
	}
	return tx.RawMessageInsert(ctx, db.RawMessageInsertParams{InboxID: m.InboxID, MessageID: m.ID, Content: opt.List(in.Raw)})
}

func record(tx *store.Tx, box access.Inbox, filed Filed, from string, isReply bool) {
	entry := journal.Entry{Kind: journal.ThreadReceived, Inbox: box.ID, Thread: filed.Thread.ID, Message: filed.Message, Contact: from, Campaign: filed.Campaign}
	if isReply {
		entry.Kind = journal.ThreadReplied
	}
	journal.Record(tx, box.Space, access.Server(), entry)
	if isReply && !filed.Answers.IsZero() {
		entry.Kind, entry.Message = journal.MessageAnswered, filed.Answers
		journal.Record(tx, box.Space, access.Server(), entry)
	}
}

// replyTo is a message's Reply-To, if it is a usable address other than its sender's.
func replyTo(mail *parse.Message) string {
	if addr, err := address.Parse(mail.ReplyTo); err == nil && addr != mail.From.Addr {
		return addr
	}
	return ""
}

func sameMailbox(a, b string) bool { return a != "" && address.Untagged(a) == address.Untagged(b) }
