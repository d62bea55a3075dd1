//go:build interop

package interop_test

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// It installs the last commit of checkout $1, for target $2, as a stranger would.
// With -trimpath, the three builds share one build cache, whatever their folder.
const install = `
for clone in first second; do
	git clone -q --depth 1 "file://$1" $clone
	make -s -C $clone dist TARGETS=$2
done
cmp first/dist/SHA256SUMS second/dist/SHA256SUMS
(cd first/dist && shasum -a 256 -c SHA256SUMS)
mkdir archive clone
tar -xzf first/dist/facteur-*.tar.gz -C archive --strip-components 1
test -f archive/docs/deploy.md

GOFLAGS=-trimpath make -s -C second build
install second/bin/facteur clone/
rm -rf first second
chmod 755 . archive clone
`

const loop = `
export FACTEUR_HTTP_ADDR=127.0.0.1:0 FACTEUR_SMTP_ADDR=127.0.0.1:0 FACTEUR_IMAP_ADDR=127.0.0.1:0
: >log
facteur serve >>log 2>&1 &
server=$!
trap 'kill $server; wait $server; cat log' EXIT
until grep -q msg=ready log; do kill -0 $server; sleep 0.1; done
FACTEUR_HTTP_ADDR=$(sed -n 's/.*msg=ready.* http=\([^ ]*\).*/\1/p' log)
export FACTEUR_URL=http://$FACTEUR_HTTP_ADDR

eval "$(facteur admin init --human you@example.com)"
facteur send_email --inbox-id "$FACTEUR_INBOX" --to reply@sandbox.test --subject Hello --text "Anyone there?"
facteur wait_for_message --from reply@sandbox.test >answer
grep "I got your message" answer
facteur reply_to_thread --thread-id "$(grep -o -m 1 'thr_[0-9a-f]*' answer)" --text "Good to hear."
echo "done as $(id -u)"
`

func TestAnArchiveAndACloneRunTheLoopAsAnyUser(t *testing.T) {
	t.Parallel()
	installed := openDir(t)
	run(t, in(installed, command(t, "sh", "-ec", install, "install", inProject(t, ""), runtime.GOOS+"/"+runtime.GOARCH)))

	for _, source := range []string{"archive", "clone"} {
		for _, account := range accounts(t) {
			t.Run(source+" as "+account.Username, func(t *testing.T) {
				t.Parallel()
				home := openDir(t)
				cmd := in(home, command(t, "sh", "-ec", loop))
				cmd.Env = []string{"HOME=" + home, "PATH=" + filepath.Join(installed, source) + ":" + os.Getenv("PATH")}
				if account.Uid == "0" { // root's default is a folder of the system's
					cmd.Env = append(cmd.Env, "FACTEUR_DATA_DIR="+filepath.Join(home, "data"))
				} else if os.Geteuid() == 0 {
					become(t, cmd, account)
				}
				if said := run(t, cmd); !strings.Contains(said, "done as "+account.Uid+"\n") {
					t.Errorf("the loop did not end as %s:\n%s", account.Username, said)
				}
			})
		}
	}
}

// accounts returns the current user and, if that is root, an ordinary one.
func accounts(t *testing.T) []*user.User {
	t.Helper()
	current, err := user.Current()
	must(t, err)
	if current.Uid != "0" {
		return []*user.User{current}
	}
	nobody, err := user.Lookup("nobody")
	must(t, err)
	return []*user.User{current, nobody}
}

// become makes a command run as another user, who is given its folder.
func become(t *testing.T, cmd *exec.Cmd, account *user.User) {
	t.Helper()
	uid, err := strconv.Atoi(account.Uid)
	must(t, err)
	gid, err := strconv.Atoi(account.Gid)
	must(t, err)
	must(t, os.Chown(cmd.Dir, uid, gid))
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
