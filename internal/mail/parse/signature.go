package parse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
)

const (
	maxSignedText    = 4000 // bytes of a short message with its signature and its legal notice
	maxNameWords     = 4
	maxSignatureLine = 10 // words
)

// These match folded words parted by single spaces.
var (
	// sentFrom matches the line that a phone adds.
	sentFrom = regexp.MustCompile(`^(sent (from|with|via|using)|get outlook for|envoye (de|depuis|a partir de|avec)|(obtenir|telecharger|telechargez) outlook)( \w+){1,6}$`)
	// smallPrint matches the first line of a legal notice, and of our own footer.
	smallPrint = regexp.MustCompile(`^(to stop hearing from us|pour ne plus recevoir ces messages|disclaimer|confidential\w*)\b|` +
		`^(this|the|ce|cet|les?) .*\b(confidenti\w+|privileged|intended (only|solely|recipient))\b|^(please consider the environment|pensez a l environnement)`)
	farewell = regexp.MustCompile(`^(best|best wishes|cheers|sincerely|yours( \w+)?|(many|with) thanks|warm(est)? regards|bien (a vous|cordialement)|` +
		`(sinceres |meilleures )?salutations|cdlt?|bonne (journee|soiree))$`)
	// notNames are words that a hurried writer puts alone on a line.
	notNames = plaintext.NewSet(`urgent, wait, wrong, cancel, error, mistake, important, asap, call, help, no, not, don, do, order, shipment,
		delivery, payment, invoice, address, attendez, annulez, annuler, erreur, attention, non, commande, livraison, facture, adresse`)
)

// statement returns the lines of a short message's new text, without its signature. What may be a sentence is no
// part of a signature. whole is false for a text that is too long to tell.
func (m *Message) statement() (lines []string, whole bool) {
	signed := false
	for line := range strings.Lines(plaintext.Cut(m.NewText, maxSignedText)) {
		line = strings.TrimSpace(line)
		words := spaced(line)
		switch {
		case line == "--" || smallPrint.MatchString(words):
			return lines, true
		case words == "" || strings.HasPrefix(line, ">") || sentFrom.MatchString(words) || farewell.MatchString(words):
		case signed && isContactLine(line):
		case !isRequest(gist(line)) && m.isSignedBy(line, len(lines) > 0):
			signed = true
		default:
			lines = append(lines, m.withoutName(line))
		}
	}
	return lines, len(m.NewText) <= maxSignedText
}

// isSignedBy reports whether a line is a name: the sender's or, below something said, anyone's.
func (m *Message) isSignedBy(line string, below bool) bool {
	words := plaintext.Words(line)
	if len(words) > maxNameWords || strings.ContainsAny(line, "?!") || slices.ContainsFunc(words, func(w string) bool { return notNames[plaintext.Fold(w)] }) {
		return false
	}
	return m.isSendersName(line) || below && !slices.ContainsFunc(words, func(word string) bool { return !isCapitalised(word) }) &&
		(line != strings.ToUpper(line) || slices.ContainsFunc(words, m.isSendersName))
}

func (m *Message) isSendersName(text string) bool {
	own := strings.Fields(spaced(m.From.Name + " " + address.Local(m.From.Addr)))
	return gist(text) != "" && !slices.ContainsFunc(strings.Fields(gist(text)), func(word string) bool { return !slices.Contains(own, word) })
}

// withoutName takes the sender's name off the end of a line such as "Unsubscribe me. Thanks, Ada".
func (m *Message) withoutName(line string) string {
	clauses := clausesOf(line)
	if last := len(clauses) - 1; last > 0 && m.isSendersName(clauses[last]) && !isRequest(gist(clauses[last])) {
		return strings.Join(clauses[:last], ",")
	}
	return line
}

// isContactLine reports whether a line under a name is a title, a company, an address or a number.
func isContactLine(line string) bool {
	words, plain := strings.Fields(line), 0
	for _, word := range words {
		if notNames[spaced(word)] && !strings.Contains(word, ":") {
			return false
		}
		if len(word) > len("des") && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			plain++
		}
	}
	return len(words) <= maxSignatureLine && plain <= 2 && !strings.ContainsAny(line, "?!") && !strings.HasPrefix(spaced(line)+" ", "ps ") &&
		!strings.HasPrefix(spaced(line), "p s ")
}

func isCapitalised(word string) bool { return unicode.IsUpper([]rune(word)[0]) }
