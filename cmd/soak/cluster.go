package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// crashed matches what the Go runtime, the race detector and the server's own recovery say of a fault in the code.
var crashed = regexp.MustCompile(`(?m)^.*(DATA RACE|panic|fatal error:).*$`)

// A cluster is two nodes on one database, behind what a load balancer would be.
type cluster struct {
	site     rig.Site
	database *database
	members  [2]member
	turn     atomic.Uint64
	died     atomic.Int64 // nodes that ended without being told to
}

// A member is the place of a node, through its restarts.
type member struct {
	name, dir string
	node      atomic.Pointer[rig.Node] // nil while it must get no traffic
}

func startCluster(ctx context.Context, dir string, site rig.Site) (*cluster, error) {
	db, err := startDatabase(ctx, filepath.Join(dir, "postgres"))
	if err != nil {
		return nil, err
	}
	site.Env = []string{"FACTEUR_SECRET_KEY=" + rand.Text() + rand.Text(), "FACTEUR_WEBHOOK_ALLOW=127.0.0.1/32"}
	c := &cluster{site: site, database: db}
	var (
		starting sync.WaitGroup // together, so that both find an empty database
		errs     [len(c.members)]error
	)
	for i := range c.members {
		m := &c.members[i]
		m.name = fmt.Sprint("node", i)
		m.dir = filepath.Join(dir, m.name)
		starting.Go(func() {
			if errs[i] = os.Mkdir(m.dir, 0o700); errs[i] == nil {
				errs[i] = c.start(ctx, m)
			}
		})
	}
	starting.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

func (c *cluster) start(ctx context.Context, m *member) error {
	node, err := c.site.StartNode(ctx, m.dir, "FACTEUR_DATABASE_URL="+c.database.url+"&application_name="+m.name)
	m.node.Store(node)
	return err
}

// restart starts a node as a supervisor would: again and again, as long as an outage of the database can explain its failure.
func (c *cluster) restart(ctx context.Context, m *member) error {
	for {
		outage := c.database.watch()
		err := c.start(ctx, m)
		if err == nil || !outage() || !clock.Sleep(ctx, retryPause) {
			return err
		}
	}
}

func (c *cluster) kill(m *member) {
	if node := m.node.Swap(nil); node != nil {
		if !node.Running() {
			c.died.Add(1)
		}
		node.Kill()
	}
}

// next returns each node that is up in turn.
func (c *cluster) next() (*rig.Node, error) {
	turn := int(c.turn.Add(1))
	for i := range c.members {
		if node := c.members[(turn+i)%len(c.members)].node.Load(); node != nil {
			return node, nil
		}
	}
	return nil, errors.New("no node is up")
}

// crashes ends the nodes, and lists the signs that one failed of itself.
func (c *cluster) crashes() (signs []string) {
	for i := range c.members {
		m := &c.members[i]
		c.kill(m)
		log, err := os.ReadFile(filepath.Join(m.dir, rig.LogName))
		if err != nil {
			signs = append(signs, err.Error())
		}
		for _, line := range crashed.FindAll(log, -1) {
			signs = append(signs, fmt.Sprintf("%s said: %.200s", m.name, line))
		}
	}
	if died := c.died.Load(); died > 0 {
		signs = append(signs, fmt.Sprint("nodes that ended of themselves: ", died))
	}
	return signs
}

func (c *cluster) stop() error {
	for i := range c.members {
		c.kill(&c.members[i])
	}
	return c.database.server.Stop()
}
