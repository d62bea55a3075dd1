package parse_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/facteur-mail/facteur/internal/mail/parse"
)

func read(header, body string) *parse.Message {
	return parse.Read([]byte("From: Ada <ada@example.org>\n" + header + "\n\n" + body))
}

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" +
		strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

func alternative(plain, html string) string {
	return multipart("alternative", "\n"+plain, "Content-Type: text/html\n\n"+html)
}

func nested(depth int, body string) string {
	var header strings.Builder
	for i := range depth {
		fmt.Fprintf(&header, "Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n", i, i)
	}
	return header.String() + "\n" + body
}

func TestHeadersAreDecodedAndBounded(t *testing.T) {
	t.Parallel()
	m := parse.Read([]byte("Subject: =?iso-8859-1?Q?5_=80?=\r\n =?utf-8?Q?=0D=0Aok=00?=\r\nFrom: \"Lovelace, Ada\" <ADA@Example.org>\r\n" +
		"To: a@example.org; broken <, B <b@example.org>\r\nCc: nobody:;\r\nMessage-ID: <1@a>\r\n" +
		"References: <first@a> <with space@a>" + strings.Repeat(" <next@a>", 500) + "\r\n\r\nHi"))
	got := fmt.Sprintf("%q %q %q %q %q %q %d", m.Subject, m.From, m.To, m.Cc, m.MessageID, m.References[:2], len(m.References))
	if want := `"5 €  ok" {"Lovelace, Ada" "ada@example.org"} ["a@example.org" "b@example.org"] [] "1@a" ["first@a" "next@a"] 51`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if fields := m.Fields(); len(fields) != 6 || fields[0] != (parse.Field{Name: "Subject", Value: m.Subject}) || fields[4].Name != "Message-ID" {
		t.Errorf("fields: %.40q", fields)
	}
}

func TestTextIsThePartThatCarriesTheContent(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"Content-Type: text/plain; charset=iso-8859-1\n\nc\x9cur\r\n\x80":        "cœur\n€",
		"Subject: old Mac\r\rone\rtwo":                                           "one\ntwo",
		"Subject: no label\n\ncœur":                                              "cœur",
		"Content-Type: text/plain; format=flowed\n\none \ntwo\n> a \n> b":        "one two\n> a b",
		"Content-Type: multipart/mixed; boundary=absent\n\nstill here":           "still here",
		alternative("*Tea* at five today", "<b>Tea</b> at five today"):           "*Tea* at five today",
		alternative(" ", "<p>Tea"):                                               "Tea",
		alternative("Your program cannot show HTML mail.", "<p>Tea is at five"):  "Tea is at five",
		multipart("mixed", "\nabove", "Content-Type: image/png\n\nx", "\nbelow"): "above\n\nbelow",
	} {
		if got := parse.Read([]byte(raw)).Text; got != want {
			t.Errorf("%q gave %q, want %q", raw, got, want)
		}
	}
}

func TestAttachmentsKeepTheirBytesUnderSafeNames(t *testing.T) {
	t.Parallel()
	m := parse.Read([]byte(multipart("mixed", "\nHi",
		"Content-Type: text/csv; charset=latin1; name=\"../a\u202e.csv\"\nContent-Transfer-Encoding: base64\n\n6Q==",
		"Content-Type: image/png\nContent-ID: <logo>\n\nx")))
	want := []parse.Attachment{
		{Filename: "a.csv", ContentType: "text/csv", Charset: "latin1", Content: []byte{0xe9}},
		{Filename: "attachment-2.png", ContentType: "image/png", ContentID: "logo", Inline: true, Content: []byte("x")},
	}
	if !reflect.DeepEqual(m.Attachments, want) {
		t.Errorf("got %+v", m.Attachments)
	}
}

func TestMailPastALimitIsUnreadableButKeepsItsHeaders(t *testing.T) {
	t.Parallel()
	parts := func(n int) string { return multipart("mixed", slices.Repeat([]string{"\nx"}, n)...) }
	for rest, want := range map[string]bool{
		nested(parse.MaxDepth, "x"): false, nested(parse.MaxDepth+1, "x"): true,
		parts(parse.MaxParts): false,
		strings.Repeat("X-Long: "+strings.Repeat("a", 1000)+"\n", 3000): true,
	} {
		if m := parse.Read([]byte("Subject: Hi\n" + rest)); m.Unreadable != want || (m.Root == nil) != want || m.Subject != "Hi" {
			t.Errorf("%.50q (%d bytes): unreadable %t, subject %q", rest, len(rest), m.Unreadable, m.Subject)
		}
	}
}

func TestAutomaticMailIsRecognised(t *testing.T) {
	t.Parallel()
	for header, want := range map[string][2]bool{
		"Auto-Submitted: no": {}, "Subject: Out of office party": {}, "Subject: Re: Automatic reply: Hi": {},
		"Auto-Submitted: auto-generated": {true}, "Precedence: Bulk": {true},
		"Content-Type: multipart/report\nAuto-Submitted: auto-replied": {true},
		"Auto-Submitted: auto-replied (vacation)":                      {true, true},
		"X-Autoreply: yes": {true, true}, "Subject: Réponse automatique : Devis": {true, true},
	} {
		if m := read(header, "Hi"); [2]bool{m.Automatic, m.AutoReply} != want {
			t.Errorf("%q: automatic %t, auto-reply %t", header, m.Automatic, m.AutoReply)
		}
	}
}

func checkStorable(t interface{ Fatalf(string, ...any) }, raw []byte) {
	m := parse.Read(raw)
	m.AsksToStop()
	lines := slices.Concat([]string{m.Subject, m.From.Name, m.From.Addr, m.ReplyTo, m.MessageID, m.Date}, m.To, m.Cc, m.References, m.Codes)
	for _, a := range m.Attachments {
		lines = append(lines, a.Filename, a.ContentType, a.ContentID, a.Charset)
	}
	for _, link := range m.Links {
		lines = append(lines, link.URL, link.Text)
	}
	for _, f := range m.Fields() {
		lines = append(lines, f.Name, f.Value)
	}
	for i, text := range append(lines, m.Text, m.NewText, m.HTML) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r") || i < len(lines) && strings.Contains(text, "\n") {
			t.Fatalf("%q gave %q", raw, text)
		}
	}
}

var pieces = []string{
	"Subject: ", "From: ", "To: ", "\n", "\r", "\n\n", "\x00", "\xff", "=?utf-8?Q?=FF=0A?=", "<a@b.c>", "Content-Type: text/html\n",
	"Content-Type: a/b; name*=utf-8''%ff%0a\n", "<a href='http://a/&#0;'>x</a>", "code is 123456", "http://a.b/", "> ", "Bob wrote:",
	alternative("Stop", "<p hidden>Go"), nested(2, "x"),
}

func TestEveryStringCanBeStored(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		checkStorable(t, []byte("To: "+strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")))
	})
}

func FuzzRead(f *testing.F) {
	for _, piece := range pieces {
		f.Add([]byte("Subject: Re: code\n" + piece + "\n\n" + piece))
	}
	f.Fuzz(func(t *testing.T, raw []byte) { checkStorable(t, raw) })
}

func BenchmarkRead(b *testing.B) {
	words := strings.Fields("Hello the quarterly figures for 2027 are ready, café réunion Thursday at 10:30 and I think we should " +
		"review them before sending anything to our partners. Note: Paris office needs 12 more chairs because of new hires")
	var text strings.Builder
	for i := 1; text.Len() < 4096; i++ {
		text.WriteString(words[i*i%1009%len(words)] + string("           \n"[i%12]))
	}
	const header = "From: Ada <ada@example.org>\nTo: bob@example.org\nSubject: Re: Figures\nMessage-ID: <1@example.org>\n"
	const html = "Content-Type: text/html\n\n"
	huge := func(unit string) string { return strings.Repeat(unit, 25<<20/len(unit)) }
	for _, c := range []struct {
		name string
		rest func() string
	}{
		{"plain 4 KB", func() string { return "Content-Type: text/plain; charset=utf-8\n\n" + text.String() }},
		{"alternative 8 KB", func() string { return alternative(text.String(), text.String()) }},
		{"25 MB attachment", func() string {
			return "Content-Type: a/b\nContent-Transfer-Encoding: base64\n\n" + huge(strings.Repeat("A", 76)+"\n")
		}},
		{"25 MB of tiny lines", func() string { return "\n" + huge("a\n") }},
		{"25 MB of labels", func() string { return "\n" + huge("É:\n") }},
		{"25 MB of quotes", func() string { return "\n" + huge(">\n") }},
		{"25 MB of header", func() string { return huge("a:\n") }},
		{"25 MB at depth 50", func() string { return nested(parse.MaxDepth, huge("\n")) }},
		{"25 MB of tags", func() string { return html + huge("<b>") }},
		{"25 MB of attributes", func() string { return html + "<b " + huge("a ") + ">" }},
		{"25 MB of cells", func() string { return html + huge(`<tr><td style="color:red">a<td>b`) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			raw := []byte(header + c.rest())
			b.ReportAllocs()
			for b.Loop() {
				parse.Read(raw)
			}
		})
	}
}
