package thread

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// MoveLease is how long a node has an object to itself: the time that a failed upload or removal waits for another try.
const MoveLease = 10 * time.Minute

const (
	chunk        = 128
	atOnce       = 16
	bytesAtOnce  = 32 << 20
	stepTimeout  = MoveLease / 2 // so that a request is long over when its lease is
	idlePause    = 2 * time.Second
	failurePause = 30 * time.Second
	footerReach  = 30_000 // bytes of a message that a reply's history is compared with
)

// Mover moves content to the bucket, and removes the objects of what was deleted. Any number of nodes can run one.
type Mover struct {
	DB  *store.DB
	Log *slog.Logger
}

// Run works until ctx ends.
func (m Mover) Run(ctx context.Context) {
	for err := m.recognise(ctx); err != nil; err = m.recognise(ctx) {
		if m.report(ctx, err); !clock.Sleep(ctx, failurePause) {
			return
		}
	}
	for pause := idlePause; clock.Sleep(ctx, pause); {
		switch done, err := m.Round(ctx); {
		case err != nil:
			m.report(ctx, err)
			pause = failurePause
		case done < chunk:
			pause = idlePause
		default:
			pause = 0
		}
	}
}

func (m Mover) recognise(ctx context.Context) error {
	server, err := m.DB.ServerGet(ctx)
	if err != nil {
		return err
	}
	return findMark(ctx, m.DB.Bucket, server)
}

func (m Mover) report(ctx context.Context, err error) {
	if ctx.Err() == nil {
		m.Log.WarnContext(ctx, "could not write to the bucket; new mail stays in the database meanwhile, and deleted mail in the bucket", "error", err)
	}
}

// Round does a chunk of each kind of work, and returns how many objects it took on.
func (m Mover) Round(ctx context.Context) (int, error) {
	removed, removeErr := m.step(ctx, m.remove, func(until time.Time) ([]db.Object, error) {
		return m.DB.ObjectLeaseUnwanted(ctx, db.ObjectLeaseUnwantedParams{Now: m.DB.Now(), BusyUntil: until, Chunk: chunk})
	})
	messages, messageErr := m.step(ctx, m.move, func(until time.Time) ([]db.Object, error) {
		return m.DB.ObjectLeaseMessages(ctx, db.ObjectLeaseMessagesParams{BusyUntil: until, Chunk: chunk})
	})
	files, fileErr := m.step(ctx, m.move, func(until time.Time) ([]db.Object, error) {
		return m.DB.ObjectLeaseFiles(ctx, db.ObjectLeaseFilesParams{BusyUntil: until, Chunk: chunk})
	})
	return removed + messages + files, errors.Join(removeErr, messageErr, fileErr)
}

// step leases objects and works on them. A failure needs no undoing: it is a crash, whose lease lapses.
func (m Mover) step(ctx context.Context, work func(context.Context, db.Object) error, claim func(until time.Time) ([]db.Object, error)) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	claimed, err := claim(m.DB.Now().Add(MoveLease))
	return len(claimed), cmp.Or(err, together(ctx, claimed, work))
}

func (m Mover) remove(ctx context.Context, o db.Object) error {
	if err := m.DB.Bucket.Delete(ctx, o.Name); err != nil {
		return err
	}
	return m.DB.ObjectDelete(ctx, db.ObjectDeleteParams{Name: o.Name, BusyUntil: o.BusyUntil})
}

func (m Mover) move(ctx context.Context, o db.Object) error {
	content, footer, err := m.read(ctx, o)
	if err != nil {
		return store.IgnoreMissing(err) // deleted meanwhile
	}
	digest, err := m.DB.Bucket.Put(ctx, o.Name, content)
	if err != nil {
		return err
	}
	return m.DB.InTx(ctx, func(tx *store.Tx) error {
		return errors.Join(
			tx.ObjectLockOwner(ctx, db.ObjectLockOwnerParams{MessageID: o.MessageID, AttachmentID: o.AttachmentID}),
			tx.ObjectStored(ctx, db.ObjectStoredParams{Name: o.Name, Size: o.Size, Digest: digest, Footer: footer, Now: tx.Now()}),
		)
	})
}

// read returns an object's content and, for a message of ours, what departure added to its text.
func (m Mover) read(ctx context.Context, o db.Object) (content []byte, footer string, err error) {
	if o.MessageID.IsZero() {
		content, err = fileBytes(ctx, m.DB.Session, o.AttachmentID)
		return content, "", err
	}
	if content, err = RawBytes(ctx, m.DB.Session, o.MessageID); err != nil {
		return nil, "", err
	}
	written, err := m.DB.ObjectWrittenText(ctx, o.MessageID)
	if err != nil {
		return content, "", store.IgnoreMissing(err) // it is not ours
	}
	departed := parse.Read(content[:min(len(content), footerReach)]).Text
	return content, "\n" + strings.TrimPrefix(departed, strings.TrimSpace(written)), nil
}

// together works on several objects at once, within bounded memory. One that fails stops no other.
func together(ctx context.Context, objects []db.Object, work func(context.Context, db.Object) error) error {
	var group errgroup.Group
	room := semaphore.NewWeighted(bytesAtOnce)
	for _, o := range objects {
		share := min(max(int64(o.Size), bytesAtOnce/atOnce), bytesAtOnce)
		if err := room.Acquire(ctx, share); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			defer room.Release(share)
			return work(ctx, o)
		})
	}
	return group.Wait()
}
