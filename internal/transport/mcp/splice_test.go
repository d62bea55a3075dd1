package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestEachAnswerOfABatchHoldsItsOwnResultInBothForms(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t)
	ada := srv.Init("ada")
	calls, want := []string{toolCall(`"refused"`, "get_message", "{}")}, map[string]string{"refused": ""}
	for i := range 6 { // so that stand-ins reach two digits
		srv.Receive(apptest.Mail{From: "bob@outside.test", To: ada.Inbox.Address, Body: fmt.Sprintf("\"Été\" <b> \\u0022 \u2028 %d", i)})
		id := ada.Latest().ID.String()
		calls = append(calls, toolCall(`"`+id+`"`, "get_message", `{"message_id":"`+id+`"}`))
		want[id] = strings.TrimSpace(string(ada.Do("get_message", apptest.Args{"message_id": id}).Body))
	}

	answers := apptest.Decode[[]struct {
		ID     string
		Result struct {
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
		}
	}](t, ada.Fetch(http.MethodPost, "/mcp", "["+strings.Join(calls, ",")+"]"))
	got := map[string]string{}
	for _, answer := range answers {
		got[answer.ID] = string(answer.Result.StructuredContent)
		if answer.ID != "refused" {
			apptest.Contains(t, "sentence", answer.Result.Content[0].Text, answer.ID)
			apptest.Equal(t, "result as text", answer.Result.Content[1].Text, want[answer.ID])
		}
	}
	apptest.Equal(t, "results", got, want)
	apptest.Equal(t, "answers", len(got), len(calls))
}
