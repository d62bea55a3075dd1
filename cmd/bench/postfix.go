package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/interop/peers"
)

// postfix delivers to one Maildir for each inbox.
type postfix struct {
	*server
	addr string
}

func (b *bench) startPostfix(ctx context.Context) (*postfix, error) {
	dir, err := rig.PassableDir(b.dir, "postfix")
	if err != nil {
		return nil, err
	}
	addrs, err := rig.FreeAddrs(ctx, 1)
	if err != nil {
		return nil, err
	}
	instance := peers.Postfix{Dir: dir, Addr: addrs[0], Domain: domain}
	for inbox := range manyInboxes {
		instance.Users = append(instance.Users, username(inbox))
	}
	launch, err := instance.LayOut()
	if err != nil {
		return nil, fmt.Errorf("set up the baseline: %w", err)
	}
	s, err := rig.Program{Dir: dir, Path: launch.Path, Env: launch.Env}.Serve(ctx, instance.Addr, launch.Args...)
	return &postfix{&server{s}, instance.Addr}, err
}

func (p *postfix) stop() {
	p.Stop()
	_ = os.RemoveAll(p.Dir) // frees the disk early; close tries again, and reports
}

// postfixIntake is timed until the last file is in its Maildir.
func (b *bench) postfixIntake(p *postfix, conns, inboxes int) trial {
	mail := b.smtpLoad(p.addr, conns, inboxes)
	return func(ctx context.Context) (sample, error) {
		var files []string
		s, err := p.rate(func() (int, error) {
			sent, err := mail.during(ctx, b.duration)
			if err != nil {
				return 0, fmt.Errorf("mail Postfix: %w", err)
			}
			return sent, rig.Await(ctx, "Postfix has delivered every message", func() (bool, error) {
				if queued, err := p.queued(); queued || err != nil {
					return false, err
				}
				files, err = filepath.Glob(filepath.Join(p.Dir, "mail/*/new/*"))
				return len(files) == sent, err
			})
		})
		if err != nil {
			return s, fmt.Errorf("%w; it last said: %s", err, p.LastWords())
		}
		for _, file := range files {
			err = errors.Join(err, os.Remove(file))
		}
		return s, err
	}
}

// queued reports whether mail is still on its way. Listing the Maildirs at each poll would slow its delivery.
func (p *postfix) queued() (bool, error) {
	active, err := os.Open(filepath.Join(p.Dir, "queue/active"))
	if err != nil {
		return false, err
	}
	first, _ := active.Readdirnames(1) // io.EOF when there is none
	return len(first) > 0, active.Close()
}
