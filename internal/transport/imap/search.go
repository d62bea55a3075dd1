package imap

import (
	"context"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/service/folder"
)

// What one SEARCH may cost.
const (
	maxSearchTime = 20 * time.Second // clients give up at 30
	maxSteps      = 200              // keys, NOTs and ORs
	maxOpened     = 10_000           // messages read, for the keys that the database cannot answer
)

func tooCostly() error {
	return no(imap.ResponseCodeLimit, "This search is too wide, narrow it by date")
}

func (s *session) Search(kind imapserver.NumKind, criteria *imap.SearchCriteria, _ *imap.SearchOptions) (data *imap.SearchData, err error) {
	err = s.do(func() error {
		ctx, end := s.reading()
		defer end()
		ctx, cancel := context.WithTimeout(ctx, maxSearchTime)
		defer cancel()
		found, err := (&search{view: s.selected}).match(ctx, s.selected.uids, criteria)
		if err != nil && ctx.Err() != nil {
			return tooCostly()
		}
		data = s.selected.searchData(kind, found)
		return err
	})
	return data, err
}

func (v *view) searchData(kind imapserver.NumKind, found []int) *imap.SearchData {
	var (
		uids    imap.UIDSet
		numbers imap.SeqSet
	)
	data := &imap.SearchData{Count: uint32(len(found))}
	for i, uid := range found {
		if kind == imapserver.NumKindUID {
			data.Max = uint32(uid)
			uids.AddNum(imap.UID(uid))
		} else {
			data.Max = v.sequenceNumber(uid)
			numbers.AddNum(data.Max)
		}
		if i == 0 {
			data.Min = data.Max
		}
	}
	if data.All = numbers; kind == imapserver.NumKindUID {
		data.All = uids
	}
	return data
}

// search is one SEARCH, and what it has spent.
type search struct {
	*view
	steps, opened int
}

// A key lists, in order, messages that have some property: at least those among the candidates.
type key func(candidates []int) ([]int, error)

// A step keeps the candidates that a key lists, or the others.
type step struct {
	key     key
	present bool
}

// match returns the candidates that meet the criteria (RFC 9051 §6.4.4).
func (s *search) match(ctx context.Context, candidates []int, c *imap.SearchCriteria) ([]int, error) {
	for _, step := range slices.Concat(s.narrowSteps(ctx, c), s.textSteps(ctx, c), s.deepSteps(ctx, c)) { // cheapest first
		if len(candidates) == 0 {
			break
		}
		if s.steps++; s.steps > maxSteps {
			return nil, tooCostly()
		}
		listed, err := step.key(candidates)
		if err != nil {
			return nil, err
		}
		candidates = sift(candidates, listed, step.present)
	}
	return candidates, nil
}

// narrowSteps are the keys on numbers, days and flags.
func (s *search) narrowSteps(ctx context.Context, c *imap.SearchCriteria) (steps []step) {
	within := func(set imap.NumSet) key { return func([]int) ([]int, error) { return s.resolve(set), nil } }
	for _, set := range c.SeqNum {
		steps = append(steps, step{within(set), true})
	}
	for _, set := range c.UID {
		steps = append(steps, step{within(set), true})
	}
	since := func(day time.Time) key {
		return func(in []int) ([]int, error) { return s.folder.Since(ctx, folder.SpanOf(in), day) }
	}
	if !c.Since.IsZero() {
		steps = append(steps, step{since(c.Since), true})
	}
	if !c.Before.IsZero() {
		steps = append(steps, step{since(c.Before), false})
	}
	for _, flag := range c.Flag {
		steps = append(steps, step{s.lacking(ctx, flag), false})
	}
	for _, flag := range c.NotFlag {
		steps = append(steps, step{s.lacking(ctx, flag), true})
	}
	return steps
}

func (s *search) lacking(ctx context.Context, flag imap.Flag) key {
	return func(in []int) ([]int, error) {
		switch {
		case flag == imap.FlagSeen:
			return s.folder.Unseen(ctx, folder.SpanOf(in))
		case flag == imap.FlagDraft && s.folder.Name == folder.Drafts:
			return nil, nil
		}
		return in, nil
	}
}

// textSteps are the keys on text that the database answers. BODY and TEXT may match whole words only, says the RFC.
func (s *search) textSteps(ctx context.Context, c *imap.SearchCriteria) (steps []step) {
	for i, text := range slices.Concat(c.Body, c.Text) {
		steps = append(steps, step{func(in []int) ([]int, error) {
			return s.folder.WithText(ctx, folder.SpanOf(in), text, i >= len(c.Body))
		}, true})
	}
	for _, field := range c.Header {
		if inDatabase(field) {
			steps = append(steps, step{func(in []int) ([]int, error) {
				return s.folder.WithField(ctx, folder.SpanOf(in), field.Key, field.Value)
			}, true})
		}
	}
	return steps
}

// An empty text asks whether the field is there at all, which only the message can tell.
func inDatabase(field imap.SearchCriteriaHeaderField) bool {
	return folder.Knows(field.Key) && field.Value != ""
}

// deepSteps are nested criteria, and the keys for which messages must be opened.
func (s *search) deepSteps(ctx context.Context, c *imap.SearchCriteria) (steps []step) {
	for _, not := range c.Not {
		steps = append(steps, step{func(in []int) ([]int, error) { return s.match(ctx, in, &not) }, false})
	}
	for _, either := range c.Or {
		steps = append(steps, step{func(in []int) ([]int, error) { // lists those that meet neither
			first, err := s.match(ctx, in, &either[0])
			if err != nil {
				return nil, err
			}
			in = sift(in, first, false)
			second, err := s.match(ctx, in, &either[1])
			return sift(in, second, false), err
		}, false})
	}
	fields := slices.DeleteFunc(slices.Clone(c.Header), inDatabase)
	if len(fields) > 0 || c.Larger > 0 || c.Smaller > 0 || !c.SentSince.IsZero() || !c.SentBefore.IsZero() {
		steps = append(steps, step{func(in []int) ([]int, error) {
			return s.open(ctx, in, func(raw []byte) bool { return meets(raw, c, fields) })
		}, true})
	}
	return steps
}

func (s *search) open(ctx context.Context, candidates []int, test func(raw []byte) bool) (found []int, err error) {
	if s.opened += len(candidates); s.opened > maxOpened {
		return nil, tooCostly()
	}
	for page, err := range s.folder.Pages(ctx, candidates) {
		if err != nil {
			return nil, err
		}
		for _, e := range page {
			raw, err := s.folder.Content(ctx, e)
			if err != nil {
				return nil, err
			}
			if raw != nil && test(raw) {
				found = append(found, e.UID)
			}
		}
	}
	return found, nil
}

func meets(raw []byte, c *imap.SearchCriteria, fields []imap.SearchCriteriaHeaderField) bool {
	if size := int64(len(raw)); size <= c.Larger || c.Smaller > 0 && size >= c.Smaller {
		return false
	}
	header, _ := cutHeader(raw)
	read := parse.Read(header)
	sent, _ := mail.ParseDate(read.Date) // with none, it is before any day
	day := time.Date(sent.Year(), sent.Month(), sent.Day(), 0, 0, 0, 0, time.UTC)
	if day.Before(c.SentSince) || !c.SentBefore.IsZero() && !day.Before(c.SentBefore) {
		return false
	}
	present := read.Fields()
	for _, wanted := range fields {
		if !slices.ContainsFunc(present, func(f parse.Field) bool {
			return strings.EqualFold(f.Name, wanted.Key) && strings.Contains(plaintext.Fold(f.Value), plaintext.Fold(wanted.Value))
		}) {
			return false
		}
	}
	return true
}
