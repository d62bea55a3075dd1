package campaign

import (
	"crypto/sha256"
	"encoding/json"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/policy"
)

const (
	longestSubject   = 900 // once filled: a header's line holds 998 characters (RFC 5322 §2.1.1)
	mostPlaceholders = 200 // in a variant: each can grow to 2,000 characters
)

// person is a recipient's values for the placeholders.
type person struct {
	email, name string
	fields      map[string]string
}

func readPerson(email, name string, fields []byte) (person, error) {
	p := person{email: email, name: name}
	return p, json.Unmarshal(fields, &p.fields)
}

// value ignores the case of a field's name, as people who type {{Company}} expect.
func (p person) value(field string) string {
	value, found := p.fields[field]
	for name, candidate := range p.fields {
		if !found && strings.EqualFold(strings.TrimSpace(name), field) {
			value = max(value, candidate) // the same one each time
		}
	}
	switch {
	case strings.EqualFold(field, "email"):
		return p.email
	case strings.EqualFold(field, "name") && strings.TrimSpace(value) == "":
		return strings.TrimSpace(p.name)
	}
	return strings.TrimSpace(value)
}

// variantOf is a function of the address alone, so that a person keeps to one variant from step to step.
func variantOf(step api.Step, email string) int {
	sum := sha256.Sum256([]byte(email))
	return (int(sum[0])<<16 | int(sum[1])<<8 | int(sum[2])) % len(step.Variants)
}

// fieldsOf lists the fields that a variant needs.
func fieldsOf(v api.Variant) []string {
	fields := map[string]bool{}
	for _, template := range []string{v.Subject, v.Text, opt.Value(v.HTML)} {
		for _, placeholder := range policy.Placeholder.FindAllString(policy.UnsubscribeURL.ReplaceAllString(template, ""), -1) {
			fields[fieldIn(placeholder)] = true
		}
	}
	return slices.Sorted(maps.Keys(fields))
}

func fieldIn(placeholder string) string { return strings.TrimSpace(strings.Trim(placeholder, "{}")) }

// letter fills a variant in. A value stays text: one line in the subject, escaped in HTML, and never a placeholder.
func (p person) letter(v api.Variant) compose.Letter {
	return compose.Letter{
		To:      compose.Person{Name: plaintext.OneLine(p.name), Address: p.email},
		Subject: plaintext.Cut(p.fill(v.Subject, plaintext.OneLine), longestSubject),
		Text:    p.fill(v.Text, func(value string) string { return value }),
		HTML:    p.fill(opt.Value(v.HTML), escapeHTML),
	}
}

func (p person) fill(template string, escape func(string) string) string {
	return policy.Placeholder.ReplaceAllStringFunc(template, func(placeholder string) string {
		if policy.UnsubscribeURL.MatchString(placeholder) {
			return placeholder
		}
		return escape(policy.UnsubscribeURL.ReplaceAllStringFunc(p.value(fieldIn(placeholder)), func(live string) string {
			return "{ " + live[1:] // or it would be filled at departure, in place of the footer
		}))
	})
}

// escapeHTML also escapes "=", so that a value in an attribute that has no quotes cannot add another.
func escapeHTML(s string) string { return strings.ReplaceAll(html.EscapeString(s), "=", "&#61;") }

// checkVariant refuses content that could never be sent. path leads to it among the arguments.
func checkVariant(path string, v api.Variant) error {
	switch {
	case strings.TrimSpace(v.Text) == "":
		return refusal.Invalid(path+"text", "blank")
	case strings.TrimSpace(v.Subject) == "":
		return refusal.Invalid(path+"subject", "blank")
	case len(policy.Placeholder.FindAllStringIndex(v.Subject+v.Text+opt.Value(v.HTML), mostPlaceholders+1)) > mostPlaceholders:
		return refusal.Invalid(path+"text", "placeholders", "max", mostPlaceholders)
	case policy.UnsubscribeURL.MatchString(v.Subject):
		return refusal.Invalid(path+"subject", "value")
	case secret.Spotted(v.Subject, v.Text, opt.Value(v.HTML)):
		return refusal.New(tools.SecretInMessage)
	}
	return nil
}
