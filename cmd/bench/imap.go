package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
)

const (
	smallFolder = 100
	largeFolder = 100_000
	linear      = largeFolder / smallFolder // the ratio of a job that visits every message
)

// An imapJob is a command, and how many times its answer must hold a text.
type imapJob struct {
	name          string
	target        float64
	command, text string
	times         int
}

func imapJobs(size int) []imapJob {
	return []imapJob{
		{"open", 3, "SELECT INBOX", fmt.Sprintf("* %d EXISTS", size), 1},
		{"poll", 3, "NOOP", "OK", 1},
		{"50 headers", 3, fmt.Sprintf("UID FETCH %d:* (FLAGS RFC822.SIZE ENVELOPE BODYSTRUCTURE)", size-49), "BODYSTRUCTURE (", 50},
		{"message", 3, fmt.Sprintf("UID FETCH %d BODY.PEEK[]", size/2), "BODY[] {", 1},
		{"all flags", linear, "UID FETCH 1:* FLAGS", "FLAGS ()", size},
		{"unseen", linear, "STATUS INBOX (UNSEEN)", fmt.Sprintf("(UNSEEN %d)", size), 1},
		{"search from", linear, "UID SEARCH RETURN (COUNT) FROM " + outsideZone, fmt.Sprintf("COUNT %d\r", size), 1},
	}
}

// imapAccount is the answer of create_app_password.
type imapAccount struct {
	Username, Password string
	IMAP               struct {
		Host string
		Port int
	}
}

// imap times one client in a folder of 100,000 messages, against the same in one of 100.
func (b *bench) imap(ctx context.Context) error {
	f, err := b.startFacteur(ctx, 1)
	if err != nil {
		return err
	}
	defer f.stop()
	var account imapAccount
	if err := f.call(ctx, "create_app_password", fmt.Sprintf(`{"inbox_id":%q,"access":"mail_read"}`, f.inboxes[0]), &account); err != nil {
		return err
	}
	if err := b.smtpLoad(f.smtpAddr, 1, 1).exactly(ctx, smallFolder); err != nil {
		return fmt.Errorf("fill the inbox: %w", err)
	}
	small, err := b.timeIMAP(ctx, f, account, smallFolder)
	if err != nil {
		return err
	}
	if err := f.inDatabase(ctx, func(conn *pgx.Conn) error { return growFolder(ctx, conn) }); err != nil {
		return fmt.Errorf("grow the inbox: %w", err)
	}
	large, err := b.timeIMAP(ctx, f, account, largeFolder)
	if err != nil {
		return err
	}
	for i, job := range append([]imapJob{{name: "first look", target: linear}}, imapJobs(largeFolder)...) {
		b.report.print(line{"imap " + job.name, millis, fmt.Sprint("at ", smallFolder, ", not ", largeFolder), job.target}, large[i].asTime(), small[i].asTime())
	}
	return nil
}

// growFolder leaves an inbox that no client has looked at. The words and the extracted text are not copied: no job reads them.
func growFolder(ctx context.Context, conn *pgx.Conn) error {
	if err := execute(ctx, conn, "TRUNCATE folders, folder_entries, search_entries, message_bodies"); err != nil {
		return err
	}
	if err := growInbox(ctx, conn, linear-1); err != nil {
		return err
	}
	const lift = "UPDATE %s SET position = position + %d * 1000000000::bigint" // the copies' positions are below zero, where no folder looks
	for _, statement := range []string{fmt.Sprintf(lift, "events", linear), fmt.Sprintf(lift, "journal_heads", linear), "VACUUM ANALYZE", "CHECKPOINT"} {
		if err := execute(ctx, conn, statement); err != nil {
			return err
		}
	}
	return nil
}

// timeIMAP returns the rate of the first look, which gives every message its UID, and then that of each job.
func (b *bench) timeIMAP(ctx context.Context, f *facteur, account imapAccount, size int) ([]sample, error) {
	conn, err := rig.Dial(ctx, net.JoinHostPort(account.IMAP.Host, strconv.Itoa(account.IMAP.Port)))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	client, jobs := imapClient{conn, bufio.NewReader(conn)}, imapJobs(size)
	if err := client.do(imapJob{command: fmt.Sprintf("LOGIN %q %q", account.Username, account.Password), text: "bench OK", times: 1}); err != nil {
		return nil, err
	}
	first, err := f.rate(func() (int, error) { return 1, client.do(jobs[0]) })
	if err != nil {
		return nil, err
	}
	var trials []trial
	for _, job := range jobs {
		trials = append(trials, b.throughput(f.server, &load{conns: 1, connect: func(context.Context) (operation, error) {
			return func(int) error { return client.do(job) }, nil
		}}))
	}
	samples, err := b.medians(ctx, trials...)
	return append([]sample{first}, samples...), err
}

type imapClient struct {
	conn  net.Conn
	lines *bufio.Reader
}

func (c imapClient) do(job imapJob) error {
	if err := rig.Write(c.conn, []byte("bench "+job.command+"\r\n")); err != nil {
		return err
	}
	for times := 0; ; {
		line, err := c.lines.ReadString('\n')
		if err != nil {
			return fmt.Errorf("IMAP %s: %w", job.name, err)
		}
		if times += strings.Count(line, job.text); !strings.HasPrefix(line, "bench ") {
			continue
		}
		if !strings.HasPrefix(line, "bench OK") || times != job.times {
			return fmt.Errorf("IMAP %s: got %q %d times, want %d, and then %q", job.name, job.text, times, job.times, line)
		}
		return nil
	}
}
