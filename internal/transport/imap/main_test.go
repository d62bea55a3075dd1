package imap_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func receive(human apptest.Agent, subject, body string, headers ...string) []byte {
	human.Server.T.Helper()
	raw := apptest.Mail{From: "Bob Marsh <bob@example.net>", To: human.Inbox.Address, Subject: subject, Body: body, Headers: headers}.Bytes()
	human.Server.Must(human.Server.SMTP("bob@example.net", []string{human.Inbox.Address}, raw))
	return raw
}

// client speaks IMAP by hand, so that tests see what is on the wire.
type client struct {
	t     testing.TB
	conn  net.Conn
	lines *bufio.Reader
}

func dial(srv *apptest.Server) *client {
	srv.T.Helper()
	conn, err := new(net.Dialer).DialContext(srv.T.Context(), "tcp", srv.IMAPAddr.String())
	srv.Must(err)
	return greeted(srv.T, conn)
}

func greeted(t testing.TB, conn net.Conn) *client {
	t.Helper()
	t.Cleanup(func() { conn.Close() })
	c := &client{t, conn, bufio.NewReader(conn)}
	c.until("* OK")
	return c
}

func loginWith(p api.CreateAppPasswordResult) string {
	return fmt.Sprintf("LOGIN %q %q", p.Username, p.Password)
}

func open(srv *apptest.Server, p api.CreateAppPasswordResult, folder string) *client {
	srv.T.Helper()
	c := dial(srv)
	c.ok(loginWith(p))
	c.ok("SELECT "+folder, "[READ-ONLY]")
	return c
}

func (c *client) send(line string) {
	_ = c.conn.SetDeadline(time.Now().Add(apptest.Patience))
	fmt.Fprint(c.conn, line, "\r\n") // a failure shows in the answer
}

// until returns all that comes up to a line that starts with prefix.
func (c *client) until(prefix string) string {
	c.t.Helper()
	_ = c.conn.SetDeadline(time.Now().Add(apptest.Patience))
	var heard strings.Builder
	for {
		line, err := c.lines.ReadString('\n')
		if heard.WriteString(line); err != nil {
			c.t.Fatalf("waiting for %q after %.2000q: %v", prefix, heard.String(), err)
		}
		if strings.HasPrefix(line, prefix) {
			return heard.String()
		}
	}
}

func (c *client) do(command string) string {
	c.t.Helper()
	c.send("t1 " + command)
	return c.until("t1 ")
}

// ok runs a command that must succeed with every one of parts in its answer.
func (c *client) ok(command string, parts ...string) string {
	c.t.Helper()
	answer := c.do(command)
	apptest.Contains(c.t, command, answer, append(parts, "t1 OK")...)
	return answer
}

func (c *client) no(command, code string) {
	c.t.Helper()
	apptest.Contains(c.t, command, c.do(command), "t1 NO ["+code+"]")
}

func (c *client) idle() {
	c.t.Helper()
	c.send("t1 IDLE")
	c.until("+ ")
}

// cut waits for the server to hang up, having answered no command.
func (c *client) cut() {
	c.t.Helper()
	_ = c.conn.SetDeadline(time.Now().Add(apptest.Patience))
	rest, err := io.ReadAll(c.lines)
	if os.IsTimeout(err) || strings.Contains(string(rest), "t1 OK") || strings.Contains(string(rest), "FETCH") {
		c.t.Errorf("the connection was not cut: %q, %v", rest, err)
	}
}

func literal(content string) string { return fmt.Sprintf("{%d}\r\n%s", len(content), content) }
