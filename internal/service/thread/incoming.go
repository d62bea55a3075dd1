package thread

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/quote"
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
	Unsubscribes   bool // it is a request to stop, which is granted and needs no answer
	MayUnsubscribe bool
	Local          bool // it comes from an inbox of this server
	Cut            bool // only its start could be taken
	Authentication api.Authentication
	About          id.Thread // the thread that a report belongs in, whatever it cites
}

// Filed is where a message went, and what it proved.
type Filed struct {
	Thread    db.Thread
	Message   id.Message
	Answers   id.Message  // the message of ours that it cites, if any
	Campaign  id.Campaign // of that message
	Proven    bool        // it comes from the address in its From
	Addressed bool        // its sender had a message of ours that it cites
	BySubject bool        // it cites nothing, and only its sender and subject led to the thread
}

// File stores an incoming message in the thread that Place finds.
func File(ctx context.Context, tx *store.Tx, box access.Inbox, in Incoming) (Filed, error) {
	filed, err := Place(ctx, tx, box, in)
	if err != nil {
		return Filed{}, err
	}
	t, mail, now := &filed.Thread, in.Mail, tx.Now()
	in.Automatic = in.Automatic || isEcho(box, in, *t)
	isReply := !in.Automatic && (t.LastOutboundAt != nil || !filed.Answers.IsZero())
	hear(box, in, &filed, now)
	t.Unread, t.LastInboundAt = true, &now
	if !in.Automatic {
		await(t, isReply)
	}

	if in.Mail, err = withAnswersInHistory(ctx, tx, *t, mail); err != nil {
		return Filed{}, err
	}
	m, body, err := incomingRows(box, *t, in, now)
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

// isEcho reports whether a message is our own, which a list or an alias has sent back.
func isEcho(box access.Inbox, in Incoming, t db.Thread) bool {
	if in.Mail.Relayed {
		return box.Owns(in.Mail.ReplyTo)
	}
	return !in.Local && box.Owns(in.Mail.From.Addr) && (t.MessageCount > 0 || in.Mail.Header.Get("List-Post") != "")
}

// ArrivalTopic is signalled when mail arrives in an inbox or, for the zero inbox, anywhere in a space.
func ArrivalTopic(space id.Space, inbox id.Inbox) string {
	if inbox.IsZero() {
		return space.String()
	}
	return inbox.String()
}

// await puts a thread in which someone awaits an answer where agents look for work.
func await(t *db.Thread, isReply bool) {
	t.Hidden, t.Archived = false, false
	switch {
	case isFinal(*t):
	case isReply:
		t.Status = api.ThreadStatusReplied
	default:
		t.Status = api.ThreadStatusOpen
	}
}

func incomingRows(box access.Inbox, t db.Thread, in Incoming, now time.Time) (db.Message, db.MessageBody, error) {
	mail, author := in.Mail, authorIn(box, in, t.MessageCount == 0).Addr
	m := db.Message{
		Direction: api.DirectionInbound, FromAddress: mail.From.Addr, FromName: mail.From.Name, ToAddress: in.To,
		ToAddresses: mail.To, Cc: mail.Cc, AddressedAs: addressedAs(box, mail), Spellings: mail.Spellings, Relayed: author != mail.From.Addr,
		ReplyTo: replyTo(box, mail), Subject: mail.Subject, Correspondent: address.Untagged(author), HeaderID: mail.MessageID,
		Fingerprint: in.Fingerprint, HasHTML: mail.HTML != "", AttachmentCount: len(mail.Attachments), Automatic: in.Automatic,
		Warnings: warnings(box, in), CreatedAt: now,
	}
	body := db.MessageBody{Text: mail.Text, Ancestors: ancestorsOf(mail, t), Codes: mail.Codes}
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

func addressedAs(box access.Inbox, mail *parse.Message) api.AddressedAs {
	switch {
	case slices.ContainsFunc(mail.To, box.Owns):
		return api.AddressedAsTo
	case slices.ContainsFunc(mail.Cc, box.Owns):
		return api.AddressedAsCc
	}
	return api.AddressedAsBcc
}

// ancestorsOf returns the chain that an answer continues (RFC 5322 §3.6.4). A broken one is not kept where the thread
// has a better one: see trail.references.
func ancestorsOf(mail *parse.Message, t db.Thread) []string {
	switch {
	case mail.BrokenChain && t.MessageCount > 0:
		return nil
	case len(mail.InReplyTo) == 1 && !slices.Contains(mail.References, mail.InReplyTo[0]):
		return slices.Concat(mail.References, mail.InReplyTo)
	}
	return mail.References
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
	warn(api.WarningIncomplete, in.Cut || in.Mail.Incomplete)
	warn(api.WarningMayUnsubscribe, in.MayUnsubscribe)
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

// How much of a thread a reply's history is compared with. History from beyond it counts as new, which loses nothing.
const (
	comparedMessages = 30
	comparedChars    = 30_000 // of each
)

// withAnswersInHistory returns a reply whose new text also has what was typed into its unmarked history. It leaves
// mail as it is, since other inboxes share it.
func withAnswersInHistory(ctx context.Context, tx *store.Tx, t db.Thread, mail *parse.Message) (*parse.Message, error) {
	if mail.Unmarked == "" || t.MessageCount == 0 {
		return mail, nil
	}
	rows, err := tx.HistoryList(ctx, db.HistoryListParams{ThreadID: t.ID, Reach: comparedChars, PageSize: comparedMessages})
	var earlier []string
	for _, row := range rows {
		earlier = append(earlier, row.Text, parse.Read(row.Departed).Text)
	}
	completed := *mail
	if added := quote.Added(mail.Unmarked, earlier); added != "" {
		completed.NewText += "\n\n" + added
	}
	return &completed, err
}
