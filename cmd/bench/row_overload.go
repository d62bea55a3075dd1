package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

const (
	busyConns    = 500
	largeSenders = 100
	largeBytes   = 25_000_000
	quietPause   = 20 * time.Millisecond
)

// overload has no target. It shows what a quiet space sees, and what the server takes, while another space floods it.
func (b *bench) overload(ctx context.Context) error {
	f, err := b.startFacteur(ctx, 1)
	if err != nil {
		return err
	}
	defer f.stop()
	space, err := f.node.Found(ctx, "quiet@"+outsideZone, "quiet")
	if err != nil {
		return err
	}
	quiet, length := endpoint{f.api.addr, space.Key}, b.duration*time.Duration(b.runs)
	for _, phase := range []struct {
		name  string
		flood func(*tally) error
	}{
		{"at rest", func(*tally) error { time.Sleep(b.duration); return nil }},
		{fmt.Sprint(largeSenders, " senders of 25 MB"), func(replies *tally) error { return b.floodSMTP(ctx, f, replies) }},
		{fmt.Sprint(busyConns, " busy connections"), func(replies *tally) error { return floodHTTP(ctx, f, length, replies) }},
	} {
		replies, start := &tally{counts: map[int]int{}}, time.Now()
		took, err := beside(ctx, quiet, space.Inbox, func() error { return phase.flood(replies) })
		if err == nil {
			err = b.printFlood(f, phase.name, start, replies, took)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", phase.name, err)
		}
	}
	return nil
}

func (b *bench) printFlood(f *facteur, name string, start time.Time, replies *tally, took []time.Duration) error {
	peak, err := f.memory("VmHWM")
	if err != nil {
		return err
	}
	at := func(percent int) string { return millis.format(milliseconds(took[(len(took)-1)*percent/100])) }
	fmt.Fprintf(b.report.out, "overload, %s: %s, replies %s, peak memory so far %s; %d quiet calls: p50 %s, p99 %s, worst %s\n",
		name, time.Since(start).Round(time.Second), replies, mebibytes.format(peak.value), len(took), at(50), at(99), at(100))
	return nil
}

// beside has the quiet space write and read in turn while flood lasts, and returns how long its calls took, sorted.
// Each must succeed.
func beside(ctx context.Context, quiet endpoint, inbox string, flood func() error) (took []time.Duration, err error) {
	c, err := quiet.dial(ctx)
	if err != nil {
		return nil, err
	}
	over := make(chan error, 1)
	go func() { over <- flood() }()
	for n := 0; err == nil && (n == 0 || len(over) == 0); n++ {
		next := call{tool: "list_threads", arguments: "{}"}
		if n%2 == 0 {
			const letter = `{"inbox_id":%q,"to":"bob@%s","subject":"Note","text":"At %d"}`
			next = call{tool: "send_email", arguments: fmt.Sprintf(letter, inbox, outsideZone, time.Now().UnixNano())}
		}
		start := time.Now()
		_, err = c.do(overHTTP(next))
		took = append(took, time.Since(start))
		time.Sleep(quietPause)
	}
	slices.Sort(took)
	return took, errors.Join(err, <-over)
}

// floodHTTP mixes reads, writes that queue for one lock, and bodies of the largest size.
func floodHTTP(ctx context.Context, f *facteur, length time.Duration, statuses *tally) error {
	rename := fmt.Sprintf(`{"inbox_id":%q,"display_name":"Busy"}`, f.inboxes[0])
	calls := []call{{tool: "list_threads", arguments: "{}"}, {tool: "update_inbox", arguments: rename}, {tool: "inbox_status", arguments: "{}"}}
	calls = append(slices.Repeat(calls, 3), call{tool: "update_inbox", arguments: rename + strings.Repeat(" ", 1_000_000)})
	busy := &load{conns: busyConns, connect: func(ctx context.Context) (operation, error) {
		c, err := f.api.dial(ctx)
		return func(n int) error {
			next := overHTTP(calls[n%len(calls)])
			status, _, err := c.Do(next.path, next.body)
			if statuses.add(status); err == nil && c.Closed { // as after a refusal that left the body unread
				c, err = f.api.dial(ctx)
			}
			return err
		}, err
	}}
	_, err := busy.during(ctx, length)
	return err
}

// floodSMTP sends the largest mail from everyone at once, half of it text and half files, and checks that the server
// holds exactly what it accepted.
func (b *bench) floodSMTP(ctx context.Context, f *facteur, replies *tally) error {
	contents := [][]byte{b.largeText(), largeFile()}
	var senders errgroup.Group
	for n := range largeSenders {
		senders.Go(func() error {
			err := b.sendLarge(ctx, f, n, bytes.NewReader(contents[n%2]))
			if refused, ok := errors.AsType[*smtp.SMTPError](err); ok {
				replies.add(refused.Code)
				return nil
			}
			replies.add(250)
			return err
		})
	}
	if err := senders.Wait(); err != nil {
		return err
	}
	return f.inDatabase(ctx, func(conn *pgx.Conn) error {
		var stored int
		err := conn.QueryRow(ctx, `SELECT count(*) FROM messages WHERE subject = 'Large'`).Scan(&stored)
		if err == nil && stored != replies.counts[250] {
			err = fmt.Errorf("%d messages are stored, after the replies %s", stored, replies)
		}
		return err
	})
}

func (b *bench) sendLarge(ctx context.Context, f *facteur, n int, content io.Reader) error {
	from, to := b.mail.at(n).address, addressOf(0)
	head := fmt.Sprintf("From: %s\r\nTo: %s\r\nSubject: Large\r\nMessage-ID: <%d@%s>\r\nMIME-Version: 1.0\r\n", from, to, n, outsideZone)
	client, err := smtp.Dial(f.smtpAddr)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	defer client.Close() //nolint:errcheck // the reply is in
	return client.SendMail(from, []string{to}, io.MultiReader(strings.NewReader(head), content))
}

func (b *bench) largeText() []byte {
	content := []byte("Content-Type: text/plain\r\n\r\n")
	for n := 0; len(content) < largeBytes; n++ {
		content = append(content, b.mail.at(n).body...)
	}
	return content
}

func largeFile() []byte {
	content := []byte("Content-Type: application/octet-stream; name=a.bin\r\nContent-Transfer-Encoding: base64\r\n\r\n")
	random, line := rand.NewChaCha8([32]byte{}), make([]byte, 57) // 76 characters (RFC 2045 §6.8)
	for len(content) < largeBytes {
		_, _ = random.Read(line) // it never fails
		content = append(base64.StdEncoding.AppendEncode(content, line), "\r\n"...)
	}
	return content
}

// A tally counts replies by their code.
type tally struct {
	mu     sync.Mutex
	counts map[int]int
}

func (t *tally) add(code int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[code]++
}

func (t *tally) String() string { return strings.TrimPrefix(fmt.Sprint(t.counts), "map") }
