package main

import (
	"context"
	"fmt"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const (
	domain      = "soak.test"
	humanPrefix = "human."
	dailyQuota  = 6 // of each inbox of the paced space
)

type inbox struct{ ID, Address string }

type space struct {
	rig.Space
	inboxes []inbox
}

// foundSpaces makes the spaces, each with a webhook, before any fault.
func (l *load) foundSpaces(ctx context.Context, hooks *receiver, pacedInboxes int) error {
	node, err := l.servers.next()
	if err != nil {
		return err
	}
	for _, plan := range []struct {
		name    string
		space   *space
		inboxes int
	}{{"busy", &l.busy, 4}, {"quiet", &l.quiet, 2}, {"paced", &l.paced, pacedInboxes}} {
		s := plan.space
		if s.Space, err = node.Found(ctx, humanPrefix+plan.name+"@"+rig.OutsideZone, plan.name); err != nil {
			return err
		}
		s.inboxes = make([]inbox, plan.inboxes)
		s.inboxes[0] = inbox{s.Inbox, plan.name + "@" + domain}
		for i := 1; i < plan.inboxes; i++ {
			if err := l.call(ctx, s, "create_inbox", arguments{"username": fmt.Sprint(plan.name, i), "display_name": "Agent"}, &s.inboxes[i]); err != nil {
				return err
			}
		}
		var hook struct{ Secret string }
		if err := l.call(ctx, s, "set_webhook", arguments{"url": hooks.url}, &hook); err != nil {
			return err
		}
		if err := hooks.trust(s.ID, hook.Secret); err != nil {
			return err
		}
	}
	return l.pace(ctx, node, &l.paced)
}

// pace puts a space under a daily quota, in a zone where it is morning: its window stays open, and its day does not end.
func (l *load) pace(ctx context.Context, node *rig.Node, s *space) error {
	if _, err := node.Output(ctx, "admin", "space", "pacing", "--space", s.ID, fmt.Sprint("careful,spacing=0,warmup=", dailyQuota)); err != nil {
		return err
	}
	const hour, allDay = 11, "6-22"
	zone := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-hour) // these names count westwards
	return l.call(ctx, s, "update_settings", arguments{
		"timezone": zone, "weekdays": allDay, "saturday": allDay, "sunday": allDay, "skip_holidays": false,
	}, nil)
}

func (l *load) spaces() []*space { return []*space{&l.busy, &l.quiet, &l.paced} }

// spaceOf returns the space that a send is from.
func (l *load) spaceOf(m *letter) *space {
	if m.Paced {
		return &l.paced
	}
	return &l.busy
}
