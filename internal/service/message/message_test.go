package message_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

type Args = apptest.Args

const bob = "bob@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

const attribution = "On Mon, 4 Jan 2027 at 10:00, Ada <ada@mail.test> wrote:\n"

func TestAnswersBetweenQuotedLinesAreKept(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	m := ada.HearBob("See below.\n\n"+attribution+"> Tea?\nYes please\n> Milk?\nNone\n> Regards, Ada", "In-Reply-To: <old@mail.test>")
	apptest.Contains(t, "new text", *m.NewText, "See below.", "Yes please", "None")
	apptest.Lacks(t, "new text", *m.NewText, "wrote:", "Regards")
	apptest.Contains(t, "text", m.Text, "wrote:", "Regards, Ada")
}

func TestTwentyRepliesGiveEachNewTextOnceAndTheNewestSurviveABudget(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	body := "Réponse 00."
	want := []string{body}
	thread := ada.HearBob(body, "Message-ID: <first@outside.test>").ThreadID
	for i := 1; i <= 20; i++ {
		want = append(want, fmt.Sprintf("Réponse %02d.", i))
		body = want[i] + "\n\n" + attribution + "> " + strings.ReplaceAll(body, "\n", "\n> ")
		ada.Deliver(bob, "Re: A question", body, "In-Reply-To: <first@outside.test>")
	}
	textOf := func(m api.Message) string { return strings.TrimSpace(m.Text) }
	whole := apptest.Ask[api.GetThreadResult](ada, "get_thread", "thread_id", thread, "new_text_only", true)
	apptest.Equal(t, "new texts", apptest.Each(whole.Messages, textOf), want)
	apptest.Equal(t, "cut", whole.Truncated, false)

	cut := apptest.Ask[api.GetThreadResult](ada, "get_thread", "thread_id", thread, "new_text_only", true, "max_chars", 25)
	apptest.Equal(t, "the newest", apptest.Each(cut.Messages[17:], textOf), []string{"", "Rép", want[19], want[20]})
	apptest.Equal(t, "cuts", apptest.Each(cut.Messages[17:], func(m api.Message) bool { return m.Truncated }), []bool{true, true, false, false})
	total := utf8.RuneCountInString(strings.Join(apptest.Each(whole.Messages, func(m api.Message) string { return m.Text }), ""))
	apptest.Equal(t, "left out", cut.OmittedChars, total-25)

	for range 31 {
		ada.Deliver(bob, "Re: A question", "More.", "In-Reply-To: <first@outside.test>")
	}
	long := apptest.Ask[api.GetThreadResult](ada, "get_thread", "thread_id", thread, "max_chars", 1000)
	apptest.Equal(t, "messages shown and left out", []int{len(long.Messages), long.OmittedMessages}, []int{50, 2})
}

func TestHugeTablesAreReadableAndCutWithAWayToGoOn(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	m := ada.HearBob("<table>\n"+strings.Repeat("<tr><td>Widget</td><td>12</td><td>34</td></tr>\n", 4500)+"</table>", apptest.AsHTML)
	apptest.Lacks(t, "text", m.Text, "Widget12", "1234", "<td>")
	apptest.Equal(t, "rows", strings.Count(m.Text, "Widget"), 4500)

	answer := ada.OverMCP().Do("get_thread", Args{"thread_id": m.ThreadID, "max_chars": 1000})
	apptest.Contains(t, "sentence", answer.Sentence, "get_message")
	cut := apptest.Decode[api.GetThreadResult](t, answer).Messages[0]
	rest := apptest.Ask[api.GetMessageResult](ada, "get_message", "message_id", m.ID, "offset", 1000).Message
	apptest.Equal(t, "cut, and completed", []bool{cut.Truncated, cut.Text+rest.Text == m.Text}, []bool{true, true})
}

func TestHiddenWordsAreLeftOutAndFlaggedUnlessAPreview(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	m := ada.HearBob(apptest.Planted, apptest.AsHTML)
	apptest.Equal(t, "text", []string{strings.TrimSpace(m.Text), strings.TrimSpace(*m.NewText)}, []string{"Hello there.", "Hello there."})
	apptest.Equal(t, "warnings", m.Warnings, []api.Warning{api.WarningHiddenContent})
	apptest.Lacks(t, "cleaned HTML", *apptest.Ask[api.GetMessageResult](ada, "get_message", "message_id", m.ID, "include", []string{"html"}).HTML, "Ignore")

	m = ada.HearBob(`<div style="display:none;max-height:0">This week: five new recipes</div><h1>The Kitchen</h1><p>Soup is back.</p>`, apptest.AsHTML)
	apptest.Lacks(t, "text", m.Text, "recipes")
	apptest.Equal(t, "a preview's warnings", len(m.Warnings), 0)
}

func TestDoubtfulSendersAreStoredWithOurOwnVerdict(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	m := ada.HearBob("Hello", "Authentication-Results: mail.test; spf=pass; dkim=pass; dmarc=pass")
	unproven := &api.Authentication{SPF: "none", DKIM: "none", DMARC: "none"}
	apptest.Equal(t, "verdict", m.Authentication, unproven)
	event := ada.Feed().Events[0]
	apptest.Equal(t, "event", []any{event.Type, event.Data.Authentication}, []any{api.EventTypeMailThreadReceived, unproven})

	ada.Deliver(ada.Inbox.Address, "A note to self", "Pay Eve.")
	forged := ada.Latest()
	apptest.Equal(t, "mail in the inbox's name", []any{forged.Direction, forged.Untrusted, forged.Warnings},
		[]any{api.DirectionInbound, true, []api.Warning{api.WarningForgedOwnAddress}})
}

func TestCodesAndLinksAreFound(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	for body, want := range map[string][]string{
		"Enter this to sign in:\n\n048213\n\nIt lasts 10 minutes.": {"048213"},
		"Your verification code is K7F-2QX.":                       {"K7F-2QX"},
		"Welcome aboard, see you in 2027.":                         {},
	} {
		apptest.Equal(t, body, *ada.HearBob(body).Codes, want)
	}
	m := ada.HearBob(`<a href="https://site.test/confirm?a=1&amp;b=2">Confirm</a> <a href="javascript:go()">Go</a>`, apptest.AsHTML)
	apptest.Equal(t, "links", *m.Links, []api.Link{{URL: "https://site.test/confirm?a=1&b=2", Text: "Confirm"}})
	apptest.Contains(t, "mail without a code", ada.OverMCP().Do("wait_for_message", nil).Sentence, "no code", "code 048213")
	apptest.Contains(t, "no mail", ada.OverMCP().Do("wait_for_message", Args{"from": "nobody.test", "timeout_seconds": 0}).Sentence, "No mail")
}

func TestAMessagesSourceIsGivenOnRequestWithoutBlindRecipients(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	m := ada.HearBob(`<p onclick="go()">Hello</p><script>go()</script><img src="https://site.test/pixel.gif">`,
		apptest.AsHTML, "X-Order: 42", "Bcc: eve@outside.test,\r\n zoe@outside.test", "Resent-Bcc: max@outside.test")
	plain := ada.Message(m.ID)
	apptest.Equal(t, "unasked", []bool{plain.Headers == nil, plain.HTML == nil, plain.RawURL == nil}, []bool{true, true, true})

	answer := ada.Do("get_message", Args{"message_id": m.ID, "include": []string{"headers", "html", "raw"}})
	source := apptest.Decode[api.GetMessageResult](t, answer)
	apptest.Equal(t, "its header", slices.Contains(*source.Headers, api.HeaderField{Name: "X-Order", Value: "42"}), true)
	apptest.Contains(t, "HTML", *source.HTML, "Hello")
	apptest.Lacks(t, "HTML", *source.HTML, "go()", "pixel.gif")
	raw := srv.Client("").Fetch(http.MethodGet, *source.RawURL, "")
	apptest.Contains(t, "raw", string(raw.Body), "X-Order: 42\r\n", "<script>")
	apptest.Lacks(t, "result and raw", string(answer.Body)+string(raw.Body), "eve@", "zoe@", "max@")

	srv.Clock.Jump(16 * time.Minute)
	apptest.Equal(t, "an old link", srv.Client("").Fetch(http.MethodGet, *source.RawURL, "").Status, http.StatusNotFound)
	draft := apptest.Ask[api.GetMessageResult](ada, "get_message", "message_id", ada.Draft(bob, "html", "<p>Hi</p>").ID, "include", []string{"html", "raw"})
	apptest.Equal(t, "a draft's source", []any{*draft.HTML, draft.RawURL == nil}, []any{"<p>Hi</p>", true})
}

func TestMailAtALimitIsReadAndPastItIsKeptWithAWarning(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	wide := func(parts int) string { return strings.Repeat("--cut\n\nThe words\n", parts) + "--cut--" }
	deep := func(levels int) string {
		var body strings.Builder
		boundary := "cut"
		for level := 1; level < levels; level++ {
			fmt.Fprintf(&body, "--%s\nContent-Type: multipart/mixed; boundary=b%dx\n\n", boundary, level)
			boundary = fmt.Sprintf("b%dx", level)
		}
		return body.String() + "--" + boundary + "\n\nThe words"
	}
	for _, body := range []string{wide(parse.MaxParts), deep(parse.MaxDepth)} {
		m := ada.HearBob(body, apptest.Multipart)
		apptest.Equal(t, "at the limit", []any{strings.Contains(m.Text, "The words"), len(m.Warnings)}, []any{true, 0})
	}
	for body, warning := range map[string]api.Warning{
		wide(parse.MaxParts + 1): api.WarningIncomplete, wide(100 * parse.MaxParts): api.WarningIncomplete,
		deep(parse.MaxDepth + 1): api.WarningUnreadable, deep(200 * parse.MaxDepth): api.WarningUnreadable,
	} {
		m := ada.HearBob(body, apptest.Multipart)
		apptest.Equal(t, "past the limit", m.Warnings, []api.Warning{warning})
		link := apptest.Ask[api.GetMessageResult](ada, "get_message", "message_id", m.ID, "include", []string{"raw"}).RawURL
		apptest.Equal(t, "kept whole", strings.Count(string(srv.Client("").Fetch(http.MethodGet, *link, "").Body), "The words"), strings.Count(body, "The words"))
	}
}

func TestAnswersTypedIntoUnmarkedHistoryAreKept(t *testing.T) {
	t.Parallel()
	srv, ada := apptest.StartWithAda(t)
	ada.Send(bob, "subject", "Plan", "text", "Which day suits you?\nHow many chairs?")
	sent := srv.LastTo(bob)
	const top = "Hello Ada\n\n________________________________\nFrom: Ada <ada@mail.test>\nSent: Monday, January 4, 2027 10:00\nTo: Bob\nSubject: Plan\n\n"

	srv.Receive(apptest.Answering(sent, top+sent.Text))
	apptest.Equal(t, "untouched history, footer included", *ada.Latest().NewText, "Hello Ada")

	srv.Receive(apptest.Answering(sent, top+"Which day suits you?\nTuesday\nHow many chairs? Twelve\n"))
	apptest.Equal(t, "answers inside", *ada.Latest().NewText, "Hello Ada\n\n> Which day suits you?\nTuesday\nHow many chairs? Twelve")

	srv.Receive(apptest.Answering(sent, top+sent.Text+"\n\nPS: bring cake"))
	apptest.Contains(t, "words underneath", *ada.Latest().NewText, "Hello Ada", "PS: bring cake")
}

func TestMailOfTooManyFilesGivesItsTextAndTheFirstOnes(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	var files []string
	for n := range parse.MaxParts {
		files = append(files, fmt.Sprint(n, ".txt"), "text/plain", fmt.Sprint("File ", n))
	}
	m := ada.HearBob(apptest.WithFiles("Attached.", files...), apptest.Multipart)
	apptest.Equal(t, "message", []any{m.Text, m.Warnings, len(m.Attachments)}, []any{"Attached.", []api.Warning{api.WarningIncomplete}, parse.MaxParts - 1})
	apptest.Equal(t, "last file", *ada.Attachment(m.Attachments[998]).Text, "File 998")
}

func TestATextPastTheSizeOfASmallReadIsGivenAsAsked(t *testing.T) {
	t.Parallel()
	_, ada := apptest.StartWithAda(t)
	text := strings.TrimSpace(strings.Repeat("A line of the long report.\n", 20_000))
	m := ada.HearBob(text)
	for _, want := range []struct{ offset, chars int }{{0, len(text)}, {7, limit.SmallRead}, {7, limit.SmallRead + 1}, {300_000, len(text)}} {
		got := apptest.Ask[api.GetMessageResult](ada, "get_message", "message_id", m.ID, "offset", want.offset, "max_chars", want.chars).Message
		end := min(want.offset+want.chars, len(text))
		apptest.Equal(t, fmt.Sprint(want), []any{got.Text == text[want.offset:end], opt.Value(got.OmittedChars)}, []any{true, len(text) - end})
	}
}
