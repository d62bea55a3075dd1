package message_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestSearchFindsRanksAndFilters(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	bea := ada.NewInbox("bea")
	ada.Deliver("Hélène Müller <helene+x@mail.shop.test>", "Facture", "Voici le détail de l'été.")
	srv.Clock.Jump(48 * time.Hour)
	ada.Deliver(bob, "Report", apptest.WithFiles("La facture suit.", "Prüfbericht Q1.pdf", "application/pdf", "%PDF"), apptest.Multipart, "Cc: Zoé Durand <zd@outside.test>")
	bea.Deliver(bob, "Lunch", "Les FACTURES attendront.")
	bea.Deliver(bob, "Hidden", apptest.Planted, apptest.AsHTML)

	for _, c := range []struct {
		query  string
		filter []any
		want   []string
	}{
		{"facture", nil, []string{"Facture", "Lunch", "Report"}},
		{"DETAIL ete", nil, []string{"Facture"}},
		{"helene muller", nil, []string{"Facture"}},
		{"zd@outside.test", nil, []string{"Report"}},
		{"zoe durand", nil, []string{"Report"}},
		{"prufbericht", nil, []string{"Report"}},
		{"facture licorne", nil, nil},
		{"instructions", nil, nil},
		{`facture' & !(:*\`, []any{"inbox_id", bea.Inbox.ID}, []string{"Lunch"}},
		{"facture", []any{"from", "shop.test"}, []string{"Facture"}},
		{"facture", []any{"from", "helene@mail.shop.test"}, []string{"Facture"}},
		{"facture", []any{"from", "hop.test"}, nil},
		{"facture", []any{"since", "2027-01-05"}, []string{"Lunch", "Report"}},
		{"facture", []any{"before", "2027-01-05"}, []string{"Facture"}},
		{"facture", []any{"has_attachments", true}, []string{"Report"}},
		{"facture", []any{"has_attachments", false}, []string{"Facture", "Lunch"}},
	} {
		apptest.Equal(t, fmt.Sprint(c.query, c.filter), ada.Found(c.query, c.filter...), c.want)
	}
	apptest.Equal(t, "snippet", ada.Search("detail").Items[0].Snippet, "Voici le détail de l'été.")
	ada.Refused(tools.InvalidArgument, "search_messages", Args{"query": "?!"})

	var paged []string
	for page := ada.Search("facture", "limit", 1); ; page = ada.Search("facture", "limit", 1, "cursor", page.NextCursor) {
		if paged = append(paged, page.Items[0].Subject); page.NextCursor == nil || len(paged) > 3 {
			break
		}
	}
	apptest.Equal(t, "page by page", paged, ada.Found("facture"))

	onlyBea, _ := bea.Confined()
	apptest.Equal(t, "a confined key", onlyBea.Found("facture"), []string{"Lunch"})
	apptest.Equal(t, "another space", srv.Init("zoe").Found("facture"), nil)
}

func TestSearchFollowsADraftsEdits(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	draft := ada.Draft(ada.HumanEmail, "text", "About walnuts")
	ada.Do("update_draft", Args{"message_id": draft.ID, "text": "About almonds"})
	ada.Upload(ada.UploadLink(draft), "harvest.csv", "a,b")
	apptest.Equal(t, "old words", ada.Found("walnuts"), nil)
	apptest.Equal(t, "new words", ada.Found("almonds harvest", "has_attachments", true), []string{"Hello"})
	ada.Do("update_draft", Args{"message_id": draft.ID, "subject": "Nuts"})
	apptest.Equal(t, "its file, after an edit", ada.Found("harvest"), []string{"Nuts"})
	ada.Do("remove_attachment", Args{"attachment_id": ada.Message(draft.ID).Message.Attachments[0].ID})
	apptest.Equal(t, "a removed file", ada.Found("harvest"), nil)
}

func TestSearchIsMergedDuringABurstAndLosesNothing(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	for i := range 60 {
		ada.Deliver(bob, fmt.Sprint("Note ", i), fmt.Sprint("word", i))
	}
	// A burst that does not end, with 12 MB of words that wait.
	srv.Exec(`UPDATE search_entries
		SET created_at = created_at + interval '1 day', words = words || ARRAY(SELECT generate_series(1, 10000))`)
	srv.Exec(`CREATE EXTENSION pgstattuple`)
	srv.Await("a merge", func() bool { return srv.Count(`pgstatginindex('search_words') WHERE pending_pages < 100`) == 1 })
	apptest.Equal(t, "the oldest and the newest", append(ada.Found("word0"), ada.Found("word59")...), []string{"Note 0", "Note 59"})
}
