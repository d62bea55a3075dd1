package peers

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
)

// Debian always has these accounts. They stand in for those that installing the package would create.
const queueOwner, mailOwner = "daemon", "nobody"

// Its verbs are the instance's folder, the unpacked package, the domain, queueOwner, and mailOwner's uid and gid.
const postfixMain = `compatibility_level = 3.6
queue_directory = %[1]s/queue
data_directory = %[1]s/data
meta_directory = %[1]s
maillog_file = %[1]s/log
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
smtpd_relay_restrictions = permit_mynetworks, reject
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

// Postfix is a private instance, which delivers to one Maildir for each user, and writes to the file log in its folder.
type Postfix struct {
	Dir, Addr, Domain  string
	Users              []string
	Settings, Services string // further lines of main.cf and master.cf
}

// Launch is how to start a program.
type Launch struct {
	Path      string
	Args, Env []string
}

// Maildir returns the folder where a user's new mail lands.
func (p Postfix) Maildir(user string) string { return filepath.Join(p.Dir, "mail", user, "new") }

// LayOut fills the instance's folder. Start it in a process group of its own: when it stops, it signals them all.
func (p Postfix) LayOut() (Launch, error) {
	if os.Geteuid() != 0 {
		return Launch{}, errors.New("only root can start Postfix")
	}
	root, pathErr := Path("postfix")
	reader, userErr := user.Lookup(mailOwner)
	err := errors.Join(pathErr, userErr)
	if err != nil {
		return Launch{}, err
	}
	var mailboxes []byte
	for _, name := range p.Users {
		mailboxes = fmt.Appendf(mailboxes, "%s@%s %[1]s/\n", name, p.Domain) // the slash means a Maildir
	}
	for name, content := range map[string]string{
		"main.cf":   fmt.Sprintf(postfixMain, p.Dir, root, p.Domain, queueOwner, reader.Uid, reader.Gid) + p.Settings + "\n",
		"master.cf": fmt.Sprintf(postfixMaster, p.Addr) + p.Services,
		"mailboxes": string(mailboxes),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.Dir, name), []byte(content), 0o644)) //nolint:gosec // read by Postfix's own user
	}
	for _, name := range []string{"", "pid", "public", "private", "incoming", "active", "deferred", "defer", "bounce", "trace", "corrupt", "hold"} {
		err = errors.Join(err, makeDirFor(queueOwner, filepath.Join(p.Dir, "queue", name)))
	}
	err = errors.Join(err, makeDirFor(queueOwner, filepath.Join(p.Dir, "data")), makeDirFor(mailOwner, filepath.Join(p.Dir, "mail")))
	return Launch{root + "/usr/lib/postfix/sbin/master", []string{"-c", p.Dir, "-d"}, []string{"LD_LIBRARY_PATH=" + root + "/usr/lib/postfix"}}, err
}

func makeDirFor(owner, dir string) error {
	account, err := user.Lookup(owner)
	if err != nil {
		return err
	}
	uid, err := strconv.Atoi(account.Uid)
	return errors.Join(err, os.Mkdir(dir, 0o700), os.Chown(dir, uid, -1))
}
