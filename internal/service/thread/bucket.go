package thread

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/blob"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// The mark is an object that says that a bucket is the database's own, under whatever address it is reached.
const (
	markText     = "The objects in this folder are a Facteur server's mail. Its database says which is which.\n"
	checkTimeout = 5 * time.Second // short, since no mail comes in until the start is over
	adoptTimeout = time.Minute     // a new bucket may make its storage at the first write
)

// OpenBucket returns the bucket of the settings, or nil. It refuses settings without one if the database has one.
func OpenBucket(cfg *config.Config, server db.Server, rootCAs *x509.CertPool) (*blob.Bucket, error) {
	if cfg.S3.URL == nil && server.Bucket != "" {
		return nil, fmt.Errorf("FACTEUR_S3_URL is needed: this database keeps mail in %s", server.Bucket)
	}
	if cfg.S3.URL == nil {
		return nil, nil //nolint:nilnil // having none is usual
	}
	bucket, err := blob.Open(cfg.S3, server.Folder, rootCAs)
	if err != nil {
		return nil, fmt.Errorf("FACTEUR_S3_URL: %w", err)
	}
	return bucket, nil
}

// AdoptBucket makes a first bucket the database's own, and from then on refuses any other. One that does not answer is
// let through, since mail must keep coming in: the mover looks for the mark again before it writes.
func AdoptBucket(ctx context.Context, q store.Session, cfg *config.Config, log *slog.Logger) error {
	server, err := q.ServerGet(ctx)
	if err != nil {
		return err
	}
	if server.Bucket == "" {
		ctx, cancel := context.WithTimeout(ctx, adoptTimeout)
		defer cancel()
		ours := cfg.S3.URL.String()
		if _, err := q.Bucket.Put(ctx, markName(ours), []byte(markText)); err != nil {
			return fmt.Errorf("FACTEUR_S3_URL: %w", err)
		}
		if server.Bucket, err = q.ServerAdoptBucket(ctx, ours); err != nil || server.Bucket == ours {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	err = findMark(ctx, q.Bucket, server)
	if errors.Is(err, blob.ErrMissing) || errors.Is(err, blob.ErrDenied) {
		return fmt.Errorf("FACTEUR_S3_URL: this database keeps mail in %s, and these settings do not lead to it: %w", server.Bucket, err)
	}
	if err != nil {
		log.WarnContext(ctx, "the bucket does not answer; new mail stays in the database until it does", "error", err)
	}
	return nil
}

// markName follows from the address that was adopted, so the mark of a node that came second, with another, is void.
func markName(adopted string) string { return fmt.Sprintf("%.8x/mark", sha256.Sum256([]byte(adopted))) }

func findMark(ctx context.Context, bucket *blob.Bucket, server db.Server) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	digest := sha256.Sum256([]byte(markText))
	_, err := bucket.Get(ctx, markName(server.Bucket), digest[:])
	return err
}

// ProbeBucket checks that the bucket is the database's own, and that an object can be put, read and deleted.
func ProbeBucket(ctx context.Context, bucket *blob.Bucket, server db.Server) error {
	if server.Bucket != "" {
		if err := findMark(ctx, bucket, server); err != nil {
			return err
		}
	}
	name := "probe-" + secret.Random()
	digest, err := bucket.Put(ctx, name, []byte(name))
	if err != nil {
		return err
	}
	_, err = bucket.Get(ctx, name, digest)
	return errors.Join(err, bucket.Delete(ctx, name))
}
