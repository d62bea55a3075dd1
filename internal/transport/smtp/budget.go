package smtp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"time"

	gosmtp "github.com/emersion/go-smtp"

	"github.com/facteur-mail/facteur/internal/platform/fair"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

const (
	smallMessage = 256 << 10       // most mail, which never waits
	spoolKiB     = 4 << 20         // on disk, of large messages that are arriving or waiting
	largeKiB     = 64 << 10        // in memory, where each takes several times its size to parse and store
	largeWait    = 5 * time.Minute // with storeTimeout, within the 10 that a sender waits (RFC 5321 §4.5.3.2.6)
)

var (
	errBusy = &gosmtp.SMTPError{Code: 452, EnhancedCode: gosmtp.EnhancedCode{4, 3, 1}, Message: "too busy for a large message, try again later"}
	// go-smtp would answer 554, and a sender on a slow line would give up for good.
	errCutShort = &gosmtp.SMTPError{Code: 451, EnhancedCode: gosmtp.EnhancedCode{4, 4, 2}, Message: "the message did not arrive whole, try again"}
)

// budget bounds what large messages take, and shares it among the senders' networks. Each goes to a temporary file as
// it arrives and into memory only once whole, so a slow sender holds nothing that another needs.
type budget struct{ disk, memory *fair.Budget[netip.Prefix] }

func newBudget(diskKiB, memoryKiB int) budget {
	return budget{disk: fair.NewBudget[netip.Prefix](diskKiB), memory: fair.NewBudget[netip.Prefix](memoryKiB)}
}

// read hands a message to use, which must not keep it.
func (b budget) read(ctx context.Context, r io.Reader, from netip.Prefix, use func(raw []byte) error) error {
	start, err := io.ReadAll(io.LimitReader(r, smallMessage))
	if err != nil {
		return err
	}
	if len(start) < smallMessage {
		return use(start)
	}
	file, err := os.CreateTemp("", "facteur-mail-*")
	if err != nil {
		return fmt.Errorf("spool a large message: %w", err)
	}
	s := &spool{file: file, disk: b.disk, from: from}
	defer s.close()
	if err := os.Remove(file.Name()); err != nil { // at once, so that a crash leaves no mail behind
		return fmt.Errorf("spool a large message: %w", err)
	}
	if _, err := io.Copy(s, io.MultiReader(bytes.NewReader(start), r)); err != nil {
		return err
	}
	if s.size > inbound.MaxBytes {
		return gosmtp.ErrDataTooLarge
	}

	patience, cancel := context.WithTimeout(ctx, largeWait)
	defer cancel()
	if b.memory.Take(patience, from, kib(s.size)) != nil {
		return errBusy
	}
	defer b.memory.Give(from, kib(s.size))
	raw := make([]byte, s.size)
	if _, err := file.ReadAt(raw, 0); err != nil {
		return fmt.Errorf("read a spooled message: %w", err)
	}
	return use(raw)
}

func kib(size int) int { return size >> 10 }

// spool is a message's temporary file. It counts against its network's budget of the disk as it grows.
type spool struct {
	file *os.File
	disk *fair.Budget[netip.Prefix]
	from netip.Prefix
	size int
}

func (s *spool) Write(p []byte) (int, error) {
	if s.disk.TryTake(s.from, kib(s.size+len(p))-kib(s.size)) != nil {
		return 0, errBusy
	}
	s.size += len(p)
	return s.file.Write(p)
}

func (s *spool) close() {
	_ = s.file.Close() // nobody will read it again
	s.disk.Give(s.from, kib(s.size))
}

// arriving is a message as its sender writes it. Each part of it renews what the connection may make us read.
type arriving struct {
	io.Reader
	peer *peerConn
}

func (a arriving) Read(p []byte) (int, error) {
	n, err := a.Reader.Read(p)
	a.peer.allowSmall()
	switch {
	case errors.Is(err, gosmtp.ErrDataTooLarge):
		a.peer.allowLarge()
	case err != nil && !errors.Is(err, io.EOF):
		err = errCutShort
	}
	return n, err
}
