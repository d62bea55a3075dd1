package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/interop/peers"
)

// mailpit holds the same mail as a stock, and has the requests that match its calls.
type mailpit struct {
	*server
	api      endpoint
	Messages []struct{ ID string } // shuffled
}

func (b *bench) startMailpit(ctx context.Context) (*mailpit, error) {
	dir, err := rig.PassableDir(b.dir, "mailpit")
	if err != nil {
		return nil, err
	}
	addrs, err := rig.FreeAddrs(ctx, 2)
	if err != nil {
		return nil, err
	}
	m, smtpAddr := &mailpit{api: endpoint{addr: addrs[0]}}, addrs[1]
	program, err := peers.Path("mailpit")
	if err != nil {
		return nil, err
	}
	running, err := rig.Program{Dir: dir, Path: program}.Serve(ctx, smtpAddr,
		"--database", filepath.Join(dir, "mailpit.db"), "--listen", m.api.addr, "--smtp", smtpAddr,
		"--max", "0", "--smtp-disable-rdns", "--disable-version-check", "--quiet")
	if err != nil {
		return nil, err
	}
	m.server = &server{running}
	b.onClose(m.Stop)

	if err := b.smtpLoad(smtpAddr, smtpConns, 1).exactly(ctx, b.messages); err != nil {
		return nil, fmt.Errorf("fill Mailpit: %w", err)
	}
	if err := m.api.fetch(ctx, request{path: fmt.Sprint("/api/v1/messages?limit=", b.messages)}, m); err != nil {
		return nil, err
	}
	if len(m.Messages) != b.messages {
		return nil, fmt.Errorf("of %d messages, Mailpit lists %d", b.messages, len(m.Messages))
	}
	rand.Shuffle(len(m.Messages), func(i, j int) { m.Messages[i], m.Messages[j] = m.Messages[j], m.Messages[i] })
	return m, m.settle(ctx)
}

func (*mailpit) list(int) request {
	return request{path: fmt.Sprint("/api/v1/messages?limit=", pageSize), check: fullPage("MessageID", domain)}
}

func (m *mailpit) get(n int) request {
	message := m.Messages[n%len(m.Messages)].ID
	return request{path: "/api/v1/message/" + message, check: wholeMessage(message)}
}

func (*mailpit) searchSubjects(n int) request {
	word := marker(inSubject, n)
	return request{path: fmt.Sprintf("/api/v1/search?query=subject:%s&limit=%d", word, pageSize), check: fullPage("MessageID", word)}
}
