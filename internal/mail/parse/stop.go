package parse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

// The request comes at once; further down are signatures and other people's footers.
const (
	maxStopText  = 1000
	maxStopLines = 4
)

// These match folded words parted by single spaces.
var (
	stopWord = regexp.MustCompile(`^(stop( stop)*|unsubscribe|unsub|opt ?out|des(inscription|inscrire|abonnement|abonner)|se des(inscrire|abonner))$`)

	stopRequest = regexp.MustCompile(`^((can|could|would) you |i (want|wish|would like|d like) to |je (souhaite|veux|voudrais|desire) |(pouvez|pourriez) vous |veuillez |de )?(` +
		`(unsubscribe|remove) (me|us|my (e ?mail )?(address|e ?mail))( from (this|these|your|the|all|all your)( \w+)? (lists?|e ?mails|mailings?|messages|newsletters?|database))?|` +
		`(to )?be (unsubscribed|removed from (this|your|the)( \w+)? list)|take (me|us) off (of )?(this|your|the)( \w+)? list|opt me out|` +
		`stop (e ?mailing|mailing|contacting|messaging|spamming|writing to) (me|us)|stop (sending( me| us)? )?(these |your |the |all )?(e ?mails|messages)|` +
		`(do not|don t) (e ?mail|contact) (me|us) (again|any ?more)|` +
		`(des(inscri(vez|s|re)|abonne[zr]?) (moi|nous)|(me|nous|etre) des(inscri(re|te?)|abonne[re]?))( de (votre|vos|cette|ces|la) \w+( de diffusion)?)?|` +
		`((retire|supprime|enleve)[zr]? moi|me (retirer|supprimer|enlever)) de (votre|vos|cette|la) (listes?|base|fichiers?)( de \w+)?|` +
		`ne plus (recevoir (vos|ces|de) (e ?mails|mails|messages|courriels)|(me contacter|m ecrire))|ne (m ecrivez|me contactez) plus|` +
		`(arretez|cessez) de (m ecrire|me contacter|m envoyer (des|vos|ces) (e ?mails|mails|messages)))$|` +
		`^(i (want|wish|would like|d like) to (unsubscribe|opt out))$`)

	greeting = regexp.MustCompile(`^(hi|hello|hey|dear|good (morning|afternoon|evening)|bonjour|bonsoir|salut|chere?|madame|monsieur)( \w+){0,2}$`)
)

// Each ends with a space, and comes before any that it starts with.
var courtesies = strings.Split("please ,pls ,kindly ,thanks ,thank you ,now ,immediately ,merci d avance ,merci beaucoup ,merci ,svp ,stp ,"+
	"s il vous plait ,s il te plait ,s vous plait ,s te plait ,s v p ,cordialement ,best regards ,kind regards ,regards ,hi ,hello ,bonjour ,bonsoir ", ",")

// Stop is how surely a message asks, in French or English, to hear no more from us.
type Stop int

// The degrees, least sure first.
const (
	NoStop     Stop = iota
	MaybeStop       // it has words like a request, among others
	PlainStop       // the request is all that its sender wrote
	MailtoStop      // a mail program wrote it, from a List-Unsubscribe field
)

// A longer subject that is not a reply's says something of its own.
const maxStopSubject = 3 // words

// byMailProgram matches the text that mail programs give to the mail of a List-Unsubscribe field.
var byMailProgram = regexp.MustCompile(`^(this (message|e ?mail) was automatically generated( by \w+( \w+)?)?|apple mail sent this e ?mail to unsubscribe .*)$`)

// AsksToStop judges the sender's own words. A quotation, such as our footer, is not among them.
func (m *Message) AsksToStop() Stop {
	inSubject := isRequest(gist(m.Subject))
	switch {
	case inSubject && m.AutoReply, inSubject && len(m.NewText) <= maxStopText && byMailProgram.MatchString(spaced(m.NewText)):
		return MailtoStop
	case m.AutoReply, !inSubject && !m.mentionsStop():
		return NoStop
	}
	said, whole := m.statement()
	subjectSaysMore := !inSubject && !IsReply(m.Subject) && len(plaintext.Words(m.Subject)) > maxStopSubject
	hasFiles := slices.ContainsFunc(m.Attachments, func(file Attachment) bool { return !file.Inline })
	if !whole || subjectSaysMore || hasFiles || !onlyRequests(said) {
		return MaybeStop
	}
	return PlainStop
}

func isRequest(said string) bool { return stopWord.MatchString(said) || stopRequest.MatchString(said) }

// onlyRequests reports whether lines say nothing else, greetings and courtesies aside.
func onlyRequests(lines []string) bool {
	var said []string
	for _, line := range lines {
		for _, clause := range clausesOf(line) {
			if words := gist(clause); isRequest(words) || words != "" && (len(said) > 0 || !isGreeting(clause)) {
				said = append(said, words)
			}
		}
	}
	return isRequest(strings.Join(said, " ")) || !slices.ContainsFunc(said, func(words string) bool { return !isRequest(words) })
}

func clausesOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(".,;!?", r) })
}

func isGreeting(clause string) bool { return greeting.MatchString(spaced(clause)) }

// mentionsStop reports whether the text opens with words like a request. A bare "STOP" counts only as the first thing
// said, which our own footer, however quoted or wrapped, never is.
func (m *Message) mentionsStop() bool {
	var opening []string
	said, continued := 0, false
	for line := range strings.Lines(plaintext.Cut(m.NewText, maxStopText)) {
		line = strings.TrimSpace(line)
		if line == "--" || said == maxStopLines {
			break
		}
		clauses := clausesOf(line)
		greeted := len(clauses) > 0 && said == 0 && isGreeting(clauses[0])
		if greeted && !lineMentionsStop(clauses[:1], true) {
			clauses = clauses[1:]
		}
		if strings.HasPrefix(line, ">") || gist(strings.Join(clauses, " ")) == "" {
			continued = false
			continue
		}
		if first, _ := utf8.DecodeRuneInString(line); continued && unicode.IsLower(first) { // "please do not" may end the line above
			clauses = clauses[1:]
		}
		if lineMentionsStop(clauses, said == 0) {
			return true
		}
		opening = append(opening, clausesOf(line)...)
		if isRequest(gist(strings.Join(opening, " "))) { // it is wrapped
			return true
		}
		said, continued = said+1, !strings.ContainsAny(line[len(line)-1:], ".,;!?")
	}
	return false
}

// lineMentionsStop judges one line. "Stop" must be all of it: "Stop, that is the wrong invoice" asks something else.
func lineMentionsStop(clauses []string, first bool) bool {
	for _, clause := range clauses {
		said := gist(clause)
		if stopRequest.MatchString(said) || first && said != "stop" && said != "" && len(clauses) > 1 && clause == clauses[0] && stopWord.MatchString(said) {
			return true
		}
	}
	return first && stopWord.MatchString(gist(strings.Join(clauses, " ")))
}

func spaced(text string) string { return strings.Join(plaintext.Words(plaintext.Fold(text)), " ") }

// gist returns the folded words of text, without its courtesies.
func gist(text string) string {
	var kept []string
	for rest := spaced(text) + " "; len(rest) > 1; {
		if i := slices.IndexFunc(courtesies, func(c string) bool { return strings.HasPrefix(rest, c) }); i >= 0 {
			rest = rest[len(courtesies[i]):]
			continue
		}
		word, after, _ := strings.Cut(rest, " ")
		kept, rest = append(kept, word), after
	}
	return strings.Join(kept, " ")
}
