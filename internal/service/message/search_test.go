package message_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func search(agent apptest.Agent, query string, args ...any) api.SearchResult {
	agent.Server.T.Helper()
	return call[api.SearchResult](agent, "search_messages", append(args, "query", query)...)
}

func found(agent apptest.Agent, query string, args ...any) []string {
	agent.Server.T.Helper()
	return each(search(agent, query, args...).Items, func(m api.Match) string { return m.Subject })
}

func TestSearchFindsRanksAndFilters(t *testing.T) {
	srv, ada := start(t)
	bea := ada.NewInbox("bea")
	post(ada, "Hélène Müller <helene+x@mail.shop.test>", "Facture", "Voici le détail de l'été.")
	srv.Clock.Jump(48 * time.Hour)
	post(ada, bob, "Report", withFiles("La facture suit.", "Prüfbericht Q1.pdf", "application/pdf", "%PDF"), multipart, "Cc: Zoé Durand <zd@outside.test>")
	post(bea, bob, "Lunch", "Les FACTURES attendront.")
	post(bea, bob, "Hidden", planted, asHTML)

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
		apptest.Equal(t, fmt.Sprint(c.query, c.filter), found(ada, c.query, c.filter...), c.want)
	}
	apptest.Equal(t, "snippet", search(ada, "detail").Items[0].Snippet, "Voici le détail de l'été.")
	ada.Refused(tools.InvalidArgument, "search_messages", Args{"query": "?!"})

	var paged []string
	for page := search(ada, "facture", "limit", 1); ; page = search(ada, "facture", "limit", 1, "cursor", page.NextCursor) {
		if paged = append(paged, page.Items[0].Subject); page.NextCursor == nil || len(paged) > 3 {
			break
		}
	}
	apptest.Equal(t, "page by page", paged, found(ada, "facture"))

	onlyBea, _ := confined(bea)
	apptest.Equal(t, "a confined key", found(onlyBea, "facture"), []string{"Lunch"})
	apptest.Equal(t, "another space", found(srv.Init("zoe"), "facture"), nil)
}

func TestSearchFollowsADraftsEdits(t *testing.T) {
	_, ada := start(t)
	draft := ada.Draft(ada.HumanEmail, "text", "About walnuts")
	ada.Do("update_draft", Args{"message_id": draft.ID, "text": "About almonds"})
	ada.Upload(uploadLink(ada, draft), "harvest.csv", "a,b")
	apptest.Equal(t, "old words", found(ada, "walnuts"), nil)
	apptest.Equal(t, "new words", found(ada, "almonds harvest", "has_attachments", true), []string{"Hello"})
	ada.Do("update_draft", Args{"message_id": draft.ID, "subject": "Nuts"})
	apptest.Equal(t, "its file, after an edit", found(ada, "harvest"), []string{"Nuts"})
	ada.Do("remove_attachment", Args{"attachment_id": ada.Message(draft.ID).Message.Attachments[0].ID})
	apptest.Equal(t, "a removed file", found(ada, "harvest"), nil)
}

func TestSearchIsMergedDuringABurstAndLosesNothing(t *testing.T) {
	srv, ada := start(t)
	for i := range 60 {
		post(ada, bob, fmt.Sprint("Note ", i), fmt.Sprint("word", i))
	}
	// A burst that does not end, with 12 MB of words that wait.
	_, err := srv.DB.Pool.Exec(t.Context(), `UPDATE search_entries
		SET created_at = created_at + interval '1 day', words = words || ARRAY(SELECT generate_series(1, 10000))`)
	srv.Must(err)
	_, err = srv.DB.Pool.Exec(t.Context(), `CREATE EXTENSION pgstattuple`)
	srv.Must(err)
	srv.Await("a merge", func() bool { return srv.Count(`pgstatginindex('search_words') WHERE pending_pages < 100`) == 1 })
	apptest.Equal(t, "the oldest and the newest", append(found(ada, "word0"), found(ada, "word59")...), []string{"Note 0", "Note 59"})
}
