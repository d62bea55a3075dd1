package thread

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/mail/words"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// Words are what a message can be found by.
type Words struct {
	heading, all []words.Hash
}

// WordsOf reads an incoming message's words. It is done before the transaction, once for all its recipients.
func WordsOf(mail *parse.Message) Words {
	heading := slices.Concat([]string{mail.Subject, mail.From.Name, mail.From.Addr, mail.ReplyTo}, mail.To, mail.Cc, slices.Collect(maps.Values(mail.Names)))
	for _, file := range mail.Attachments {
		heading = append(heading, file.Filename)
	}
	return newWords(heading, mail.Text)
}

func letterWords(letter compose.Letter) Words {
	heading := slices.Concat([]string{letter.Subject, letter.From.Name, letter.From.Address, letter.To.Name}, letter.Recipients())
	for _, file := range letter.Files {
		heading = append(heading, file.Name)
	}
	return newWords(heading, letter.Text)
}

func newWords(heading []string, body string) Words {
	return Words{words.Of(heading...), words.Of(append(heading, body)...)}
}

// Salted returns sorted words as a space's index holds them. The end of a space's id is random. They stay sorted, which
// spares PostgreSQL the work: adding only turns the ring of 32-bit numbers.
func Salted(space id.Space, hashes []words.Hash) []int {
	salt := words.Hash(binary.BigEndian.Uint32(space[12:]))
	first, _ := slices.BinarySearch(hashes, 1<<31-salt) // what becomes the least int32
	salted := make([]int, 0, len(hashes))
	for _, part := range [][]words.Hash{hashes[first:], hashes[:first]} {
		for _, hash := range part {
			salted = append(salted, int(int32(hash+salt)))
		}
	}
	return salted
}

func index(ctx context.Context, tx *store.Tx, m db.Message, w Words) error {
	return tx.SearchInsert(ctx, db.SearchInsertParams{
		MessageID: m.ID, InboxID: m.InboxID, CreatedAt: m.CreatedAt, Sender: m.FromAddress, HasFiles: m.AttachmentCount > 0,
		Heading: Salted(m.SpaceID, w.heading), Words: Salted(m.SpaceID, w.all),
	})
}

// reindex follows a change to a draft.
func reindex(ctx context.Context, tx *store.Tx, message id.Message) error {
	whole, err := tx.MessageWhole(ctx, message)
	if err != nil {
		return err
	}
	files, err := tx.AttachmentList(ctx, message)
	letter := letterOf(whole)
	for _, file := range files {
		letter.Files = append(letter.Files, compose.File{Name: file.Filename})
	}
	return errors.Join(err, tx.SearchDelete(ctx, message), index(ctx, tx, whole.Message, letterWords(letter)))
}

// Mail comes in a burst when this many messages are indexed between two merges.
const (
	mergeInterval = time.Second
	burst         = 50
)

// TendIndex merges new entries into the search index until ctx ends. Without it searches are right but slower, and
// some unlucky message does the merging while it has its inbox locked.
func TendIndex(ctx context.Context, database *store.DB, log *slog.Logger) {
	for clock.Sleep(ctx, mergeInterval) {
		if err := merge(ctx, database); err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "could not merge the search index", "error", err)
		}
	}
}

func merge(ctx context.Context, database *store.DB) error {
	bursting, err := database.SearchInBurst(ctx, db.SearchInBurstParams{Burst: burst, Since: database.Now().Add(-mergeInterval)})
	if err != nil {
		return err
	}
	if !bursting {
		return database.SearchMergeAll(ctx)
	}
	return database.DryRun(ctx, func(tx *store.Tx) error { // only its effect on the index is wanted
		_, err := tx.SearchMergeSoFar(ctx)
		return err
	})
}
