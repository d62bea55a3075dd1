package parse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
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

	// nearRequest finds the words of a request among others, and negated those that take it back.
	nearRequest = regexp.MustCompile(`\b(unsubscribed?|opt (me )?out|(remove|take) (me|us)( off| from|$)|stop (e ?mailing|mailing|contacting|sending|spamming|writing)|` +
		`(do not|don t) (e ?mail|contact) (me|us)|des(inscri|abonn)\w+|ne plus (recevoir|me contacter|m ecrire))\b`)
	negated  = regexp.MustCompile(`\b((do not|don t) (unsubscribe|remove)|ne (me|nous) des\w+ pas)\b`)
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
	if inSubject && (m.AutoReply || byMailProgram.MatchString(spaced(plaintext.Cut(m.NewText, maxStatementLine)))) {
		return MailtoStop
	}
	if m.AutoReply {
		return NoStop
	}
	said, whole := m.statement()
	hasFiles := slices.ContainsFunc(m.Attachments, func(file Attachment) bool { return !file.Inline })
	if whole && !hasFiles && (inSubject || !m.subjectSaysMore()) {
		if requests, only := requestsIn(said); only && (requests > 0 || inSubject) {
			return PlainStop
		}
	}
	if inSubject || !m.Automatic && !m.marked("List-Unsubscribe") && mentionsStop(said) { // bulk mail offers its own way out
		return MaybeStop
	}
	return NoStop
}

// subjectSaysMore reports whether a subject is the sender's own, and may be what "stop" is about.
func (m *Message) subjectSaysMore() bool {
	words := strings.Fields(spaced(m.Subject))
	return !IsReply(m.Subject) && (len(words) > maxStopSubject || strings.ContainsAny(m.Subject, "0123456789") || isBusiness(words))
}

func isRequest(said string) bool { return stopWord.MatchString(said) || stopRequest.MatchString(said) }

// requestsIn counts the requests of some lines, and reports whether they say nothing else, greetings and courtesies aside.
func requestsIn(lines []string) (requests int, only bool) {
	var said []string
	for _, line := range lines {
		for _, clause := range clausesOf(line) {
			if words := gist(clause); isRequest(words) {
				said, requests = append(said, words), requests+1
			} else if words != "" && (len(said) > 0 || !isGreeting(clause)) {
				said = append(said, words)
			}
		}
	}
	if isRequest(strings.Join(said, " ")) { // it is wrapped
		return 1, true
	}
	return requests, requests == len(said)
}

func clausesOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(".,;!?", r) })
}

func isGreeting(clause string) bool { return greeting.MatchString(spaced(clause)) }

// mentionsStop reports whether some lines have words like a request. "Stop" must end its line: "Stop, that is the wrong
// invoice" asks something else.
func mentionsStop(lines []string) bool {
	all := spaced(strings.Join(lines, " "))
	if !slices.ContainsFunc(requestStems, func(stem string) bool { return strings.Contains(all, stem) }) || negated.MatchString(all) {
		return false
	}
	return nearRequest.MatchString(all) || slices.ContainsFunc(lines, func(line string) bool {
		clauses := slices.DeleteFunc(clausesOf(line), func(clause string) bool { return gist(clause) == "" })
		return len(clauses) > 0 && gist(clauses[len(clauses)-1]) == "stop" ||
			slices.ContainsFunc(clauses, func(clause string) bool { return stopRequest.MatchString(gist(clause)) })
	})
}

// Every request has one of these, and looking for them costs less than the patterns above.
var requestStems = []string{"stop", "unsub", "opt", "remove", "off", "do not", "don t", "desinscri", "desabonn", "retire", "supprime", "enleve", "plus", "arretez", "cessez"}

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
