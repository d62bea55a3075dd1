package contactfile

import (
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
)

const (
	longestHeading = 80             // characters, as for any field's name
	otherFields    = "other_fields" // the column in which Columns.Cells keeps, as JSON, what no plain cell could hold
)

// A role is what a heading says its column holds.
type role int

const (
	field role = iota
	email
	fullName
	firstName
	lastName
	eitherName // "Nom" is the last name beside "Prénom", and the whole name without it
	labels
	packedFields
)

// Headings are compared by their letters alone, without case or accents.
var (
	addressWords = plaintext.NewSet("email, emails, mail, mails, courriel, courriels, mel, emailaddress, emailadresse, adressemail")
	headings     = map[role]plaintext.Set{
		email: plaintext.NewSet(`email, emails, mail, mails, courriel, courriels, mel, emailaddress, emailaddresses, mailaddress,
			adresseemail, adressemail, adressecourriel, adresseelectronique, adressedemessagerie, courrierelectronique`),
		fullName:     plaintext.NewSet("name, fullname, displayname, contactname, nomcomplet, nomducontact, nomprenom, prenomnom, nometprenom, prenometnom"),
		firstName:    plaintext.NewSet("firstname, givenname, forename, first, prenom"),
		lastName:     plaintext.NewSet("lastname, familyname, surname, last, nomdefamille"),
		eitherName:   plaintext.NewSet("nom"),
		labels:       plaintext.NewSet("labels, tags, etiquettes, libelles"),
		packedFields: plaintext.NewSet("otherfields"),
	}
)

func wordsOf(heading string) []string {
	const enough = 200 // bytes: a longer text is a sentence
	return strings.FieldsFunc(plaintext.Fold(plaintext.Cut(heading, enough)), func(r rune) bool { return !unicode.IsLetter(r) })
}

func roleOf(heading string) role {
	letters := strings.Join(wordsOf(heading), "")
	for meaning, spellings := range headings {
		if spellings[letters] {
			return meaning
		}
	}
	return field
}

// mentionsAddress is true of "Work e-mail" as well as of "E-mail".
func mentionsAddress(heading string) bool {
	return !strings.Contains(heading, "@") && (roleOf(heading) == email || addressWords.Any(wordsOf(heading)))
}

// fieldName makes a heading fit to stand in a placeholder.
func fieldName(heading string) string {
	breaks := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '{' || r == '}' }
	name := []rune(strings.Join(strings.FieldsFunc(heading, breaks), " "))
	return trim(string(name[:min(len(name), longestHeading)]))
}
