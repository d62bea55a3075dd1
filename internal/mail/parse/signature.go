package parse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
)

// A request comes at once, and is short.
const (
	maxStatementLines = 6
	maxStatementLine  = 400 // bytes
	maxLinesRead      = 60  // with the signature and the quotations
	maxNameWords      = 4
	maxSignatureLine  = 10 // words
)

// These match folded words parted by single spaces.
var (
	// sentFrom matches the line that a mail program adds.
	sentFrom = regexp.MustCompile(`^(sent (from|with|via|using)|get|envoye (de|depuis|a partir de|avec)|obtenir|telecharge[rz])( (my|mon|ma))?( \w+)? ` +
		`(iphone|ipad|android|samsung|galaxy|huawei|phone|smartphone|mobile|outlook|yahoo|gmail|proton|mail|courrier)( \w+){0,3}$`)
	ourFooter = regexp.MustCompile(`^(to stop hearing from us|pour ne plus recevoir ces messages repondez)\b`)
	// legalNotice matches the first line of what a company adds under a signature.
	legalNotice = regexp.MustCompile(`^(disclaimer|confidentiality|please consider the environment|pensez a l environnement)\b|` +
		`^(this (e ?mail|message|communication)|the information|ce (message|courriel|mail)|cet e ?mail) .*\b(confidenti\w+|privileged|intended)\b`)
	farewell = regexp.MustCompile(`^(best|best wishes|cheers|sincerely|yours( \w+)?|(many|with) thanks|warm(est)? regards|bien (a vous|cordialement)|` +
		`(sinceres |meilleures )?salutations|cdlt?|bonne (journee|soiree))$`)
	// businessWords tell a line about the matter in hand from a name or a title.
	businessWords = plaintext.NewSet(`urgent, wait, hold, wrong, cancel, error, mistake, important, asap, help, no, not, don, do, order, ship,
		shipment, delivery, payment, refund, invoice, address, attendez, annulez, annuler, erreur, attention, non, commande, livraison,
		facture, adresse, remboursement`)
	titleWords = plaintext.NewSet(`head, director, manager, officer, founder, responsable, directeur, directrice, gerant, gerante, charge, chargee, chef`)
)

func isBusiness(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return businessWords[word] })
}

// statement returns the first lines of the new text, without its signature. What may be a sentence is no part of a
// signature. whole is false if the text says more than that.
func (m *Message) statement() (lines []string, whole bool) {
	var (
		signed, parted, bidden bool // by a name; by a blank line; by a farewell
		read                   int
	)
	for line := range strings.Lines(m.NewText) {
		line = strings.TrimSpace(line)
		start := plaintext.Cut(line, maxStatementLine)
		words := spaced(start)
		switch read++; {
		case line == "--" || ourFooter.MatchString(words) || signed && legalNotice.MatchString(words):
			return lines, true
		case read > maxLinesRead || len(lines) == maxStatementLines || start != line:
			return append(lines, start), false
		case words == "" || strings.HasPrefix(line, ">"):
			parted = true
		case sentFrom.MatchString(words) || signed && isContactLine(line):
		case len(words) < len("merci d avance et bien cordialement") && (farewell.MatchString(words) || gist(line) == ""):
			bidden = len(lines) > 0
		case m.isSignedBy(line, len(lines) > 0 && parted, bidden):
			signed = true
		default:
			lines, parted, bidden = append(lines, m.withoutName(line)), false, false
		}
	}
	return lines, true
}

// isSignedBy reports whether a line is a name: the sender's, any under a farewell, or a full one under a blank line.
func (m *Message) isSignedBy(line string, parted, bidden bool) bool {
	words := plaintext.Words(line)
	if len(words) > maxNameWords || strings.ContainsAny(line, "?!") || isBusiness(strings.Fields(spaced(line))) || isRequest(gist(line)) {
		return false
	}
	capitalised := !slices.ContainsFunc(words, func(word string) bool { return !unicode.IsUpper([]rune(word)[0]) })
	fullName := parted && len(words) > 1 && line != strings.ToUpper(line)
	return m.isSendersName(line) || capitalised && (bidden || fullName || slices.ContainsFunc(words, m.isSendersName))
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

// isContactLine reports whether a line under a name is a title, a company, an address or a number: words in lower
// case, but for short ones, make it a sentence.
func isContactLine(line string) bool {
	fields, words := strings.Fields(line), strings.Fields(spaced(line))
	plain := slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		field = strings.TrimRight(field, ".,")
		return len(field) <= len("des") || strings.ContainsFunc(field, func(r rune) bool { return !unicode.IsLower(r) })
	})
	if len(plain) > 2 || len(fields) > maxSignatureLine || strings.ContainsAny(line, "?!") || isBusiness(words) || words[0] == "ps" || words[0] == "p" {
		return false
	}
	return len(plain) == 0 || titleWords[words[0]] || unicode.IsDigit(rune(line[0]))
}
