// Package htmltext shows HTML mail as a person sees it, and tells apart what they do not see.
package htmltext

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

const (
	maxQuoteMarks = 4 // deeper history gains nothing from more, and each line would pay for them
	maxLinks      = 1000
	maxLinkText   = 200
	maxHiddenRuns = 1000
)

// Page is what Render finds.
type Page struct {
	Text    string // with quotations marked by ">", cells parted by " | " and link targets in brackets
	Links   []Link // the visible ones
	Hidden  []Hidden
	Partial bool // nested too deep, or hiding too much, for Hidden to be complete
}

// Link is a visible link to an http or https address.
type Link struct{ URL, Text string }

// Hidden is a run of text that a person does not see.
type Hidden struct {
	Text    string
	Leading bool // no visible text precedes it, so mail programs show it in their list as a preview
	Routine bool // honest mail hides the like: a version for phones, or the description of a tracking pixel
}

// Render takes time and memory linear in the size of source.
func Render(source string) Page {
	var r renderer
	complete := walk(source, &r)
	r.endHidden()
	r.page.Text, r.page.Partial = plaintext.Clean(r.out.String()), r.page.Partial || !complete
	return r.page
}

// renderer owes separators instead of writing them, so that empty elements leave no trace.
type renderer struct {
	page        Page
	out, unseen strings.Builder
	run         Hidden
	sawText     bool

	breaks     int    // line ends owed
	gap        string // owed within the line
	bullet     string
	quotes     int
	lastQuotes int   // those of the last line written
	counters   []int // of the open lists; negative for bullets
	linkStart  int
}

func (r *renderer) open(e *element) {
	if e.gone {
		r.partHidden(e)
		return
	}
	switch e.DataAtom {
	case atom.Br:
		r.breaks = min(r.breaks+1, 2)
	case atom.Hr:
		r.breaks = max(r.breaks, 1)
		r.write("---")
	case atom.Img:
		if alt := strings.TrimSpace(e.value("alt")); alt != "" {
			r.picture(alt, e)
		}
	case atom.A:
		r.linkStart = r.out.Len()
	case atom.Ul:
		r.counters = append(r.counters, -1)
	case atom.Ol:
		start, err := strconv.ParseUint(e.value("start"), 10, 16)
		if err != nil {
			start = 1
		}
		r.counters = append(r.counters, int(start))
	case atom.Li:
		r.bullet = "- "
		if last := len(r.counters) - 1; last >= 0 && r.counters[last] >= 0 {
			r.bullet = strconv.Itoa(r.counters[last]) + ". "
			r.counters[last]++
		}
	}
	if isQuotation(e) {
		r.quotes++
	}
	r.separate(e)
}

func (r *renderer) close(e *element) {
	if e.gone {
		r.partHidden(e)
		return
	}
	switch e.DataAtom {
	case atom.A:
		r.endLink(strings.TrimSpace(e.value("href")))
	case atom.Ul, atom.Ol:
		r.counters = r.counters[:len(r.counters)-1]
	case atom.Li:
		r.bullet = ""
	}
	if isQuotation(e) {
		r.quotes--
	}
	r.separate(e)
}

// isQuotation leaves out the borderless blockquote that Gmail and Apple Mail use to indent.
func isQuotation(e *element) bool {
	return e.DataAtom == atom.Blockquote &&
		(e.value("type") == "cite" || !strings.Contains(strings.ReplaceAll(e.value("style"), " ", ""), "border:none"))
}

func (r *renderer) separate(e *element) {
	r.partHidden(e)
	switch e.DataAtom {
	case atom.Td, atom.Th:
		r.gap = " | "
	case atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.Blockquote, atom.Pre:
		r.breaks = max(r.breaks, 1)
		if !strings.Contains(e.value("class"), "MsoNormal") { // Outlook's paragraphs are lines
			r.breaks = 2
		}
	default:
		if e.role&block != 0 {
			r.breaks = max(r.breaks, 1)
		}
	}
}

// picture writes the description of an image. That of one too small to see is hidden text.
func (r *renderer) picture(alt string, e *element) {
	if speck(e) {
		r.hide(alt, e)
	} else {
		r.space()
		r.words("[" + alt + "] ")
	}
}

func (r *renderer) endLink(url string) {
	scheme, target, _ := strings.Cut(url, ":")
	scheme = strings.ToLower(scheme)

	shown := r.out.String()[r.linkStart:]
	label := plaintext.OneLine(plaintext.Cut(shown, maxLinkText))
	label, r.linkStart = strings.TrimLeft(label, ">| "), r.out.Len()
	web := scheme == "http" || scheme == "https"
	if shown == "" || (!web && scheme != "mailto" && scheme != "tel") {
		return
	}
	url = strings.Join(strings.Fields(url), "%20")
	if web && len(r.page.Links) < maxLinks {
		r.page.Links = append(r.page.Links, Link{plaintext.Clean(url), plaintext.Clean(label)})
	}
	if !strings.HasSuffix(shown, strings.Trim(target, "/")) && !strings.HasSuffix(shown, target) {
		r.out.WriteString(" (" + url + ")")
	}
}

func (r *renderer) text(text string, e *element) {
	if e.hidden() {
		r.hide(text, e)
		return
	}
	switch {
	case text == "\u00a0" && r.breaks > 0: // how editors keep an empty line
		r.breaks = 2
	case strings.TrimFunc(text, isBlank) != "":
		r.endHidden()
		r.sawText = true
	}
	if !e.preformatted {
		r.words(text)
		return
	}
	for line := range strings.Lines(text) {
		if content := strings.TrimSuffix(line, "\n"); content != "" {
			r.write(content)
		}
		if strings.HasSuffix(line, "\n") {
			r.breaks = min(r.breaks+1, 2)
		}
	}
}

// isBlank includes the characters that newsletters pad their preview with.
func isBlank(r rune) bool { return unicode.IsSpace(r) || isFiller(r) }

func isFiller(r rune) bool {
	return r == '\u200b' || r == '\u200c' || r == '\u034f' || r == '\u00ad' || r == '\ufeff' || r == '\u2800' || r == 0
}

// words writes text with its white space collapsed.
func (r *renderer) words(text string) {
	for text != "" {
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end < 0 {
			end = len(text)
		}
		if word := strings.TrimFunc(text[:end], isFiller); word != "" {
			r.write(word)
		}
		if end < len(text) {
			r.space()
		}
		text = strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	}
}

func (r *renderer) space() {
	if r.gap == "" {
		r.gap = " "
	}
}

func (r *renderer) write(text string) {
	const marks = "> > > > "
	quotes := min(r.quotes, maxQuoteMarks)
	if first := r.out.Len() == 0; first || r.breaks > 0 {
		if !first {
			r.out.WriteByte('\n')
		}
		if !first && r.breaks > 1 {
			r.out.WriteString(strings.TrimSpace(marks[:2*min(quotes, r.lastQuotes)]))
			r.out.WriteByte('\n')
		}
		r.gap, r.lastQuotes = marks[:2*quotes], quotes
	}
	r.out.WriteString(r.gap)
	r.out.WriteString(r.bullet)
	r.out.WriteString(text)
	r.breaks, r.gap, r.bullet = 0, "", ""
}
