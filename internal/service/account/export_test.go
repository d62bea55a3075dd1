package account_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/calendar"
)

const (
	adaFolder = "inboxes/1-ada@mail.test/"
	card      = "BEGIN:VCARD\r\nVERSION:3.0\r\nUID:bob\r\nFN:Bob\r\nN:;Bob;;;\r\nEND:VCARD\r\n"
)

// put stores an object as a device would.
func put(a apptest.Agent, kind calendar.CollectionKind, name, content string) {
	ctx := a.Server.T.Context()
	a.Server.Must(a.Server.DB.InTx(ctx, func(tx *store.Tx) error {
		box, err := access.LockInbox(ctx, tx, a.Inbox.ID)
		a.Server.Must(err)
		collection := calendar.Collection{Box: box, Kind: kind}
		blank, err := collection.Get(ctx, tx.Session, name)
		if err == nil {
			_, err = collection.Put(ctx, tx, blank, []byte(content))
		}
		return err
	}))
}

func TestAnExportHoldsTheWholeSpaceAndNoOther(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "PACING=off")
	ada, eve := srv.Init("ada"), srv.Init("eve")
	incoming := apptest.Mail{From: "bob@x.test", To: ada.Inbox.Address, Body: "From here\n>From there"}.Bytes()
	srv.Must(srv.SMTP("bob@x.test", []string{ada.Inbox.Address}, incoming))
	ada.Send("cy@x.test", "subject", "Has left")
	ada.Draft("di@x.test", "subject", "Has not left")
	ada.Human().Do("set_sender_rules", Args{"inbox_id": ada.Inbox.ID, "hear_block": []string{"spam@x.test"}})
	srv.Receive(apptest.Mail{From: "spam@x.test", To: ada.Inbox.Address, Subject: "Held back"})
	ada.Do("add_suppression", Args{"address": "@rival.test"})
	ada.Do("save_campaign_template", Args{"name": "CON", "subject": "Welcome", "text": "Hello."})
	ada.Do("save_campaign", Args{
		"name": "Été", "inbox_id": ada.Inbox.ID, "audience_id": ada.NewAudience("../../etc/passwd"),
		"steps": []Args{{"delay_days": 0, "variants": []Args{{"subject": "Summer news", "text": "Hello."}}}},
	})
	put(ada, calendar.Events, "lunch", apptest.Event("lunch", apptest.Tuesday))
	put(ada, calendar.Events, "tea", strings.TrimSpace(apptest.Event("tea", apptest.Tuesday)))
	put(ada, calendar.Cards, "bob", card)
	eve.Do("save_contact", Args{"email": "hers@elsewhere.test"})
	eve.Do("add_suppression", Args{"address": "@elsewhere.test"})
	eve.Send("fay@x.test", "subject", "News of elsewhere.test")
	srv.Settle()

	files := ada.Export()
	holds := map[string][]string{
		adaFolder + "mail.mbox": {
			"From bob@x.test Mon Jan  4 ", strings.NewReplacer("\nFrom ", "\n>From ", "\n>From ", "\n>>From ").Replace(string(incoming)),
			"DKIM-Signature", "Has left", "Has not left", "X-Facteur-Status: draft",
		},
		adaFolder + "quarantine.mbox":    {"Held back"},
		adaFolder + "calendar.ics":       {apptest.Event("lunch", apptest.Tuesday) + apptest.Event("tea", apptest.Tuesday)},
		adaFolder + "cards.vcf":          {card},
		"contacts.csv":                   {"email,name"},
		"audiences/1-etc-passwd.csv":     {"email,name"},
		"blocked.csv":                    {"\n'@rival.test,manual,"},
		"campaigns/1-ete/campaign.json":  {"Summer news"},
		"campaigns/1-ete/recipients.csv": {"steps_done"},
		"templates/1-con.json":           {"Welcome"},
		"journal.jsonl":                  {`"kind":"space.exported"`},
		"manifest.json":                  {`"messages": 3`, "../../etc/passwd"},
	}
	apptest.Equal(t, "files", slices.Sorted(maps.Keys(files)), slices.Sorted(maps.Keys(holds)))
	for name, content := range files {
		apptest.Contains(t, name, content, holds[name]...)
		if strings.Contains(content, "elsewhere.test") || strings.Contains(content, "sak_") {
			t.Errorf("%s holds a key, or another space's data:\n%s", name, content)
		}
	}
	apptest.Contains(t, "the human's notice", srv.LastTo(ada.HumanEmail).Subject, "export")
	ada.Refused(tools.Forbidden, "export_space", Args{})
}

func TestAnExportGoesThroughItsOwnMailAloneOldestFirst(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	eve := srv.Init("eve")
	var sent []string
	for n := range 501 { // more than a page
		sent = append(sent, fmt.Sprint("Subject: Number ", n))
		srv.Receive(apptest.Mail{From: "bob@x.test", To: ada.Inbox.Address, Subject: fmt.Sprint("Number ", n)})
	}
	apptest.Equal(t, "subjects", regexp.MustCompile(`Subject: Number \d+`).FindAllString(ada.Export()[adaFolder+"mail.mbox"], -1), sent)
	apptest.Equal(t, "messages read for a neighbour who has none", srv.RowsRead("messages", func(q *db.Queries) error {
		_, err := q.ExportMessageIDs(t.Context(), eve.Inbox.ID)
		return err
	}), 0)
}

func TestASlowExportHoldsNoConnectionAndBreaksWhenItsKeyGoes(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	srv.Receive(apptest.Mail{From: "bob@x.test", To: ada.Inbox.Address})
	noise := make([]byte, 12<<20) // more than the sockets hold, even compressed
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	srv.Exec("UPDATE raw_messages SET content = $1", noise)
	link := apptest.Call[api.ExportLink](ada.Human(), "export_space", Args{}).DownloadURL
	srv.Settle()

	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, srv.URL+"/export/"+path.Base(link), nil)
	srv.Must(err)
	resp, err := (&http.Transport{DialContext: dialNarrow}).RoundTrip(req)
	srv.Must(err)
	defer resp.Body.Close()
	srv.Await("an idle pool", func() bool { return srv.DB.Pool.Stat().AcquiredConns() == 0 })
	apptest.Equal(t, "a second download", ada.Fetch(http.MethodGet, link, "").Code, tools.UploadBusy)

	srv.Exec("DELETE FROM keys WHERE 'approve' = ANY (permissions)")
	got, readErr := io.ReadAll(resp.Body)
	if _, zipErr := zip.NewReader(bytes.NewReader(got), int64(len(got))); readErr == nil || zipErr == nil {
		t.Errorf("a cut export passes for whole: the download says %v, and the archive %v", readErr, zipErr)
	}
}

// dialNarrow keeps the system from taking in a whole download that nobody reads.
func dialNarrow(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, addr)
	if tcp, ok := conn.(*net.TCPConn); ok {
		err = tcp.SetReadBuffer(256 << 10)
	}
	return conn, err
}
