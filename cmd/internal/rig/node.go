package rig

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// A Site is what the nodes of one live server have in common. Pacing and rate limits are off, unless Env says otherwise.
type Site struct {
	Binary, Domain string
	DNS, Relay     string // their addresses
	Env            []string
}

// A Node is one `facteur serve`.
type Node struct {
	*Server
	HTTPAddr, SMTPAddr string
}

// StartNode starts a node on free ports, with its data in dir, and returns once it is ready.
func (s Site) StartNode(ctx context.Context, dir string, env ...string) (*Node, error) {
	addrs, err := FreeAddrs(ctx, 2)
	if err != nil {
		return nil, err
	}
	n := &Node{HTTPAddr: addrs[0], SMTPAddr: addrs[1]}
	n.Server, err = Program{Dir: dir, Path: s.Binary, Env: slices.Concat([]string{
		"FACTEUR_DATA_DIR=" + dir, "FACTEUR_DOMAIN=" + s.Domain, "FACTEUR_PUBLIC_URL=http://" + n.HTTPAddr,
		"FACTEUR_HTTP_ADDR=" + n.HTTPAddr, "FACTEUR_SMTP_ADDR=" + n.SMTPAddr, "FACTEUR_IMAP_ADDR=" + anyPort,
		"FACTEUR_DNS=" + s.DNS, "FACTEUR_RELAY_URL=smtp://" + s.Relay,
		"FACTEUR_PACING=off", "FACTEUR_RATE_LIMITS=off", "FACTEUR_LANGUAGE=en",
	}, s.Env, env)}.Serve(ctx, n.HTTPAddr, "serve")
	if err != nil {
		return nil, err
	}
	if err := n.checkHealth(ctx); err != nil {
		n.Stop()
		return nil, fmt.Errorf("%w; it last said: %s", err, n.LastWords())
	}
	return n, nil
}

func (n *Node) checkHealth(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c, err := DialHTTP(ctx, n.HTTPAddr, "")
	if err != nil {
		return err
	}
	status, _, err := c.Do("/healthz", "")
	if err == nil && status != http.StatusOK {
		return fmt.Errorf("/healthz answered %d", status)
	}
	return err
}

// A Space is what Found made. Its key holds every permission.
type Space struct{ ID, Inbox, Key string }

// Found makes a space with one inbox, as an operator does.
func (n *Node) Found(ctx context.Context, human, username string) (Space, error) {
	printed, err := n.Output(ctx, "admin", "init", "--human", human, "--inbox", username)
	if err != nil {
		return Space{}, err
	}
	founded, err := godotenv.Unmarshal(printed)
	if err != nil {
		return Space{}, err
	}
	space := Space{ID: founded["FACTEUR_SPACE"], Inbox: founded["FACTEUR_INBOX"]}
	key, err := n.Output(ctx, "admin", "key", "create", "--space", space.ID, "--name", "rig", "--permissions", "read,send,manage_inboxes,approve")
	space.Key = strings.TrimSpace(key)
	return space, err
}
