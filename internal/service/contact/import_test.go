package contact_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/service/contact"
	"github.com/facteur-mail/facteur/internal/transport/cli"
)

func importLink(a apptest.Agent, audience id.Audience) string {
	return apptest.Call[api.ImportLink](a, "import_contacts_file", Args{"audience_id": audience}).UploadURL
}

func members(a apptest.Agent, audience id.Audience) (lines []string) {
	for _, m := range apptest.Call[api.GetAudience200JSONResponse](a, "get_audience", Args{"audience_id": audience}).Items {
		lines = append(lines, fmt.Sprintf("%s %q %q %q", m.Email, m.Name, m.Fields, m.Labels))
	}
	return lines
}

func TestAFileIsImportedAndEachRejectedRowExplained(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	ada.Send("gone@x.test")
	srv.Vouch("x.test")
	srv.Receive(apptest.Answering(srv.LastTo("gone@x.test"), "STOP"))
	audience := ada.NewAudience("Clients")
	link := importLink(ada, audience)

	answer := ada.With("Accept-Language", "en").Upload(link, "list.csv", "Nom;Courriel;Zip\nOld;a@x.test;1\nAnn;A@x.test;01200\nBo;bo@\n;gone@x.test\n"+
		strings.Repeat("n", 161)+";c@x.test\nDi;d@x.test;"+strings.Repeat("9", 2001))
	apptest.Equal(t, "report", apptest.Decode[contact.ImportReport](t, answer), contact.ImportReport{
		AudienceID: audience, Imported: 2, AddressColumn: "Courriel", Fields: []string{"Zip"}, Rejected: []contact.RejectedRow{
			{Row: 2, Value: "a@x.test", Reason: "duplicate", Message: "A later row has the same address, and replaces this one."},
			{Row: 4, Value: "bo@", Reason: "invalid_address", Message: "This is not an e-mail address."},
			{Row: 6, Value: "c@x.test", Reason: "name_too_long", Message: "The name is over 160 characters."},
			{Row: 7, Value: "d@x.test", Reason: "field_too_long", Message: "A cell is over 2,000 characters."},
		},
	})
	want := []string{`a@x.test "Ann" map["Zip":"01200"] []`, `gone@x.test "" map[] []`}
	apptest.Equal(t, "members", members(ada, audience), want)
	apptest.Equal(t, "unsubscribed", apptest.Call[api.ListContacts200JSONResponse](ada, "list_contacts", Args{"subscription": "unsubscribed"}).Total, 1)

	ada.Upload(link, "bare.txt", "a@x.test")
	apptest.Equal(t, "members after a file of addresses alone", members(ada, audience), want)
}

func TestARefusedFileChangesNothing(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	audience := ada.NewAudience("Clients")
	link := importLink(ada, audience)
	for says, files := range map[string][]string{
		"E-mail, Courriel": {"f.csv", "E-mail;Courriel\na@x.test;b@x.test"},
		" 2 ":              {"f.csv", "a@x.test\n\"b@x.test\nc@x.test"},
		"000":              {"f.csv", "name\nAnn"},
		"XLSX":             {"f.xlsx", "PK\x03\x04"},
		"25 M":             {"f.csv", "a@x.test" + strings.Repeat(",", contactfile.MaxColumns)},
		"file":             {"f.csv", "a@x.test", "g.csv", "b@x.test"},
	} {
		for _, language := range []string{"en", "fr"} {
			answer := ada.With("Accept-Language", language).Upload(link, files...)
			apptest.Equal(t, says, answer.Code, tools.InvalidArgument)
			apptest.Contains(t, "message", answer.Message, says)
		}
	}
	apptest.Equal(t, "members", members(ada, audience), nil)
}

func TestABrowserGetsAFormAndAReportInWhichTextStaysText(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t).Init("ada")
	link := importLink(ada, ada.NewAudience("<i>VIP</i>"))
	browser := ada.Server.Client("").With("Accept", "text/html").With("Accept-Language", "fr")
	apptest.Contains(t, "form", string(browser.Fetch(http.MethodGet, link, "").Body), "&lt;i&gt;VIP", `type="file"`)
	apptest.Contains(t, "report", string(browser.Upload(link, "f.csv", "email\na@x.test\n<b>no</b>").Body),
		"1 contact ajouté ou mis à jour, 1 ligne rejetée", "Ligne 3", "&lt;b&gt;no")
	apptest.Contains(t, "refusal", string(browser.Upload(link, "f.csv", "nothing").Body), "Aucune colonne", `type="file"`)
	apptest.Equal(t, "a cut link", browser.Fetch(http.MethodGet, link[:len(link)-4], "").Status, http.StatusNotFound)
}

func TestALinkLastsAnHourAndDiesWithItsKey(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	human, audience := ada.Human(), ada.NewAudience("Clients")
	status := func(link string) int { return srv.Client("").Fetch(http.MethodGet, link, "").Status }
	for _, end := range []string{"revoke_key", "rotate_key"} {
		issued, bot := apptest.Call[api.IssuedKey](human, "create_key", Args{"name": end}), ada
		bot.Key = issued.APIKey
		link := importLink(bot, audience)
		before := status(link)
		human.Do(end, Args{"key_id": issued.Key.ID, "confirm": true})
		apptest.Equal(t, "around "+end, []int{before, status(link)}, []int{200, 404})
	}

	in, out := importLink(human, audience), apptest.Call[api.ExportLink](human, "export_space", Args{}).DownloadURL
	apptest.Equal(t, "an import's token as an export's", status(strings.Replace(in, "/import/", "/export/", 1)), 404)
	srv.Clock.Jump(59 * time.Minute)
	apptest.Equal(t, "within the hour", []int{status(in), status(out)}, []int{200, 200})
	srv.Clock.Jump(2 * time.Minute)
	apptest.Equal(t, "after it", []int{status(in), status(out)}, []int{404, 404})
}

func TestAKeyLimitedToSomeInboxesGetsNoLink(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	audience, confined := ada.NewAudience("Clients"), ada.Human()
	srv.Exec("UPDATE keys SET inbox_ids = ARRAY(SELECT id FROM inboxes)") // no tool confines a human
	confined.Refused(tools.Forbidden, "export_space", Args{})
	confined.Refused(tools.AudienceScope, "import_contacts_file", Args{"audience_id": audience})
}

func TestTheCommandImportsIntoANamedAudience(t *testing.T) { //nolint:paralleltest // it sets the environment
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	t.Setenv("FACTEUR_KEY", ada.Key)
	t.Setenv("FACTEUR_URL", srv.URL)
	run := func(content, audience string) (code int, stdout, stderr string) {
		file := filepath.Join(t.TempDir(), "list.csv")
		srv.Must(os.WriteFile(file, []byte(content), 0o600))
		var out, errOut strings.Builder
		root := &cobra.Command{Use: "facteur"}
		root.AddCommand(cli.ContactsCommand())
		root.SetOut(&out)
		root.SetErr(&errOut)
		return cli.Run(t.Context(), root, []string{"contacts", "import", file, "--audience", audience}), out.String(), errOut.String()
	}

	code, stdout, stderr := run("a@x.test\nbo@", "Clients")
	report := apptest.Decode[contact.ImportReport](t, apptest.Answer{Body: []byte(stdout)})
	apptest.Equal(t, "first run", []any{code, stderr, report.Imported, len(report.Rejected)}, []any{0, "", 1, 1})
	run("b@x.test", "clients")
	run("c@x.test", report.AudienceID.String())
	apptest.Equal(t, "members", len(members(ada, report.AudienceID)), 3)

	code, stdout, stderr = run("a@x.test,b@x.test", "Others")
	apptest.Equal(t, "an ambiguous file", []any{code, stdout}, []any{1, ""})
	apptest.Contains(t, "its refusal", stderr, "invalid_argument", "column 1, column 2")
	for _, audience := range []string{"", "aud_12"} {
		code, _, _ = run("a@x.test", audience)
		apptest.Equal(t, "exit code for the audience "+audience, code, 2)
	}
	apptest.Equal(t, "audiences", len(apptest.Call[api.ListAudiences200JSONResponse](ada, "list_audiences", Args{}).Items), 1)
}

func TestExportedContactsAreImportedUnchanged(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada, eve := srv.Init("ada"), srv.Init("eve")
	audience := ada.NewAudience("Clients")
	ada.Do("import_contacts", Args{"audience_id": audience, "contacts": []Args{
		{"email": "a@x.test", "name": "=1+1", "labels": []string{"a, b", "c"}, "fields": Args{"phone": "+33 6", "note": " two\r\nlines", "empty": ""}},
		{"email": "b@x.test", "fields": Args{"Prénom": "Léa", "email": "other@x.test", "zip": "01200"}},
	}})
	var crowd strings.Builder
	for i := range 1200 { // several pages
		fmt.Fprintf(&crowd, "z%d@x.test\n", i)
	}
	ada.Upload(importLink(ada, audience), "crowd.txt", crowd.String())

	files := ada.Export()
	for _, name := range []string{"contacts.csv", "audiences/1-clients.csv"} {
		apptest.Contains(t, name, files[name], ",'=1+1,", ",'+33 6,")
		again := eve.NewAudience(name)
		report := apptest.Decode[contact.ImportReport](t, eve.Upload(importLink(eve, again), name, files[name]))
		apptest.Equal(t, name+" imported and rejected", []int{report.Imported, len(report.Rejected)}, []int{1202, 0})
		apptest.Equal(t, name, members(eve, again), members(ada, audience))
	}
}
