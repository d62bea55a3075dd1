package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	largeReaders   = 20
	slowDownloads  = 40
	downloadsStall = 3 * time.Second
)

// large has no target. It shows the memory that a server takes while one space reads the largest mail many times at once.
func (b *bench) large(ctx context.Context) error {
	return errors.Join(
		b.readLarge(ctx, "reads of a 25 MB text", b.largeText(), largeReaders, 0),
		b.readLarge(ctx, "slow downloads of an 18 MB file", largeFile(), slowDownloads, downloadsStall),
	)
}

// readLarge gives a new server one message, and has clients read it at once. Each stalls after the answer's header.
func (b *bench) readLarge(ctx context.Context, name string, content []byte, clients int, stall time.Duration) error {
	f, err := b.startFacteur(ctx, 1)
	if err != nil {
		return err
	}
	defer f.stop()
	quiet, err := f.node.Found(ctx, "quiet@"+outsideZone, "quiet")
	if err != nil {
		return err
	}
	if err := b.sendLarge(ctx, f, 0, bytes.NewReader(content)); err != nil {
		return err
	}
	read, err := f.readOfOnlyMessage(ctx)
	if err != nil {
		return err
	}
	replies, start := &tally{counts: map[int]int{}}, time.Now()
	took, err := beside(ctx, endpoint{f.api.addr, quiet.Key}, quiet.Inbox, func() error {
		var readers errgroup.Group
		for range clients {
			readers.Go(func() error { return f.api.readSlowly(ctx, read, stall, replies) })
		}
		return readers.Wait()
	})
	if err != nil {
		return err
	}
	return b.printFlood(f, fmt.Sprint(clients, " ", name), start, replies, took)
}

// readOfOnlyMessage returns the request for the file of the server's one message or, if it has none, for its text.
func (f *facteur) readOfOnlyMessage(ctx context.Context) (request, error) {
	var arrived struct {
		Messages []struct {
			ID          string
			Attachments []struct{ ID string }
		}
	}
	if err := f.call(ctx, "wait_for_message", "{}", &arrived); err != nil || len(arrived.Messages) != 1 {
		return request{}, errors.Join(errors.New("the message did not arrive"), err)
	}
	message := arrived.Messages[0]
	if len(message.Attachments) == 0 {
		return overHTTP(call{tool: "get_message", arguments: fmt.Sprintf(`{"message_id":%q}`, message.ID)}), nil
	}
	var file struct {
		Link string `json:"download_url"`
	}
	if err := f.call(ctx, "get_attachment", fmt.Sprintf(`{"attachment_id":%q}`, message.Attachments[0].ID), &file); err != nil {
		return request{}, err
	}
	link, err := url.Parse(file.Link)
	return request{path: link.Path}, err
}

func (e endpoint) readSlowly(ctx context.Context, r request, stall time.Duration, replies *tally) error {
	method := http.MethodGet
	if r.body != "" {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, "http://"+e.addr+r.path, strings.NewReader(r.body))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + e.key}, "Content-Type": {"application/json"}}
	answer, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	time.Sleep(stall)
	size, err := io.Copy(io.Discard, answer.Body)
	if replies.add(answer.StatusCode); err == nil && answer.StatusCode == http.StatusOK && size < largeBytes/2 {
		return fmt.Errorf("%s: only %d bytes", r.path, size)
	}
	return err
}
