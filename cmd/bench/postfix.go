package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

// Debian always has these accounts. They stand in for those that installing the package would create.
const queueOwner, mailOwner = "daemon", "nobody"

// Its verbs are the instance's folder, the unpacked package, the domain, queueOwner, and mailOwner's uid and gid.
const postfixMain = `compatibility_level = 3.6
queue_directory = %[1]s/queue
data_directory = %[1]s/data
meta_directory = %[1]s
maillog_file = %[1]s/` + rig.LogName + `
maillog_file_prefixes = %[1]s
daemon_directory = %[2]s/usr/lib/postfix/sbin
shlib_directory = %[2]s/usr/lib/postfix
import_environment = MAIL_CONFIG LD_LIBRARY_PATH LANG=C
mail_owner = %[4]s
setgid_group = mail
myhostname = mx.%[3]s
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.1
mydestination =
alias_maps =
local_recipient_maps =
smtpd_relay_restrictions = reject_unauth_destination
smtpd_peername_lookup = no
in_flow_delay = 0
virtual_mailbox_domains = %[3]s
virtual_mailbox_base = %[1]s/mail
virtual_mailbox_maps = texthash:%[1]s/mailboxes
virtual_uid_maps = static:%[5]s
virtual_gid_maps = static:%[6]s
`

// Its verb is the address to listen on. With no smtp client among the services, nothing can leave.
const postfixMaster = `%s inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
virtual unix - n n - - virtual
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
`

// postfix is a private instance, which delivers to one Maildir for each inbox.
type postfix struct {
	*server
	addr string
}

func (b *bench) startPostfix(ctx context.Context) (*postfix, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("the baseline is Postfix, which only root can start")
	}
	dir, err := rig.PassableDir(b.dir, "postfix")
	if err != nil {
		return nil, err
	}
	addrs, err := rig.FreeAddrs(ctx, 1)
	if err != nil {
		return nil, err
	}
	root := filepath.Join(b.peers, "postfix")
	if err := layOutPostfix(dir, root, addrs[0]); err != nil {
		return nil, fmt.Errorf("set up Postfix: %w", err)
	}
	master := rig.Program{Dir: dir, Path: root + "/usr/lib/postfix/sbin/master", Env: []string{"LD_LIBRARY_PATH=" + root + "/usr/lib/postfix"}}
	s, err := master.Serve(ctx, addrs[0], "-c", dir, "-d")
	return &postfix{&server{s}, addrs[0]}, err
}

func (p *postfix) stop() {
	p.Stop()
	_ = os.RemoveAll(p.Dir) // frees the disk early; close tries again, and reports
}

func layOutPostfix(dir, root, addr string) error {
	reader, err := user.Lookup(mailOwner)
	if err != nil {
		return err
	}
	var mailboxes []byte
	for inbox := range manyInboxes {
		mailboxes = fmt.Appendf(mailboxes, "%s@%s %[1]s/\n", username(inbox), domain) // the slash means a Maildir
	}
	for name, content := range map[string]string{
		"main.cf":   fmt.Sprintf(postfixMain, dir, root, domain, queueOwner, reader.Uid, reader.Gid),
		"master.cf": fmt.Sprintf(postfixMaster, addr),
		"mailboxes": string(mailboxes),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644)) //nolint:gosec // read by Postfix's own user
	}
	for _, name := range []string{"", "pid", "public", "private", "incoming", "active", "deferred", "defer", "bounce", "trace", "corrupt", "hold"} {
		err = errors.Join(err, makeDirFor(queueOwner, filepath.Join(dir, "queue", name)))
	}
	return errors.Join(err, makeDirFor(queueOwner, filepath.Join(dir, "data")), makeDirFor(mailOwner, filepath.Join(dir, "mail")))
}

func makeDirFor(owner, dir string) error {
	account, err := user.Lookup(owner)
	if err != nil {
		return err
	}
	uid, err := strconv.Atoi(account.Uid)
	return errors.Join(err, os.Mkdir(dir, 0o700), os.Chown(dir, uid, -1))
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
