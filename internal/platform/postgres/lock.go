package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// ErrInUse means that a long-lived server already runs in the folder.
var ErrInUse = errors.New("another `facteur serve` is running on this data folder")

// The kernel drops both locks when their process dies, so neither can go stale.
const (
	ownerLock   = "owner.lock"   // held by whoever runs the server
	servingLock = "serving.lock" // also held when that owner is there to stay, so others may borrow its server
)

type lock struct{ file *os.File }

// acquire makes this process the folder's owner. It waits for a passing owner, and returns ErrInUse for a lasting one.
func (f folder) acquire(ctx context.Context, log *slog.Logger) (*lock, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("another facteur command is still using it"))
	defer cancel()
	explain := sync.OnceFunc(func() { log.Info("waiting for another facteur command to finish", "dir", f.dir) })
	for {
		owner, err := f.lock(ownerLock, syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return owner, err
		}
		if f.served(ctx) {
			return nil, fmt.Errorf("%w (%s): stop it, or choose another folder", ErrInUse, f.dir)
		}
		explain()
		if err := pause(ctx, 50*time.Millisecond); err != nil {
			return nil, fmt.Errorf("wait for %s: %w", f.dir, err)
		}
	}
}

// announce tells other processes that the server is there to stay. It blocks only while one of them is in served.
func (f folder) announce() (*lock, error) { return f.lock(servingLock, syscall.LOCK_EX) }

// served reports whether a lasting owner's server takes connections.
func (f folder) served(ctx context.Context) bool {
	probe, err := f.lock(servingLock, syscall.LOCK_SH|syscall.LOCK_NB)
	if err == nil {
		_ = probe.release() // closing the file frees the lock in any case
		return false
	}
	_, ready := f.postmaster()
	return errors.Is(err, syscall.EWOULDBLOCK) && ready && f.listening(ctx)
}

func (f folder) lock(name string, how int) (*lock, error) {
	file, err := os.OpenFile(filepath.Join(f.dir, name), os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the database folder: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", file.Name(), err), file.Close())
	}
	return &lock{file}, nil
}

// release unlocks before it closes, because a child between fork and exec shares the file.
func (l *lock) release() error {
	return errors.Join(syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN), l.file.Close())
}
