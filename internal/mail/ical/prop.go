package ical

import (
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/internal/mail/plaintext"
	"github.com/facteur-mail/facteur/internal/platform/address"
)

const quotedPrintable = "QUOTED-PRINTABLE"

// RFC 5545 §3.3.11.
var (
	escaper   = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\;`, ";", `\,`, ",", `\n`, "\n", `\N`, "\n", `\:`, ":")
)

// Param is a parameter, with its value as written. One of vCard 2.1 may be a name alone.
type Param struct{ Name, Value string }

// Prop is a property, with its value as written.
type Prop struct {
	Name   string
	Params []Param
	Value  string
}

// Text returns a property that holds any text.
func Text(name, text string) Prop {
	return Prop{Name: name, Value: strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return -1
		}
		return r
	}, escaper.Replace(text))}
}

// Person returns a property that names someone by their address.
func Person(name, addr string) Prop { return Prop{Name: name, Value: "mailto:" + addr} }

// Text returns the value, decoded.
func (p Prop) Text() string {
	value := p.Value
	if _, bare := p.Lookup(quotedPrintable); bare || strings.EqualFold(p.Param("ENCODING"), quotedPrintable) {
		if decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(value))); err == nil {
			value = plaintext.Decode(decoded, "text/plain; charset="+p.Param("CHARSET"))
		}
	}
	return unescaper.Replace(value)
}

// Word returns a value that is a keyword, in upper case.
func (p Prop) Word() string { return strings.ToUpper(strings.TrimSpace(p.Value)) }

// Address returns the mail address of an organizer or an attendee, or "" if they have none.
func (p Prop) Address() string { return p.Written().Folded() }

// Written is Address as the object spells it.
func (p Prop) Written() address.Written {
	typed := p.Param("EMAIL") // RFC 7986 §6.2, for a value that is another kind of URI
	if scheme, rest, _ := strings.Cut(strings.TrimSpace(p.Value), ":"); strings.EqualFold(scheme, "mailto") {
		typed = rest
	}
	written, _ := address.ParseWritten(typed) // empty, if it is none
	return written
}

// Lookup returns a parameter without its quotes, and whether it is there.
func (p Prop) Lookup(name string) (string, bool) {
	for _, param := range p.Params {
		if param.Name == name {
			return strings.Trim(param.Value, `"`), true
		}
	}
	return "", false
}

// Param returns a parameter without its quotes, or "".
func (p Prop) Param(name string) string {
	value, _ := p.Lookup(name)
	return value
}

// With returns the property with a parameter set to a value that needs no quotes.
func (p Prop) With(name, value string) Prop {
	others := slices.DeleteFunc(slices.Clone(p.Params), func(param Param) bool { return param.Name == name })
	return Prop{p.Name, append(others, Param{name, value}), p.Value}
}

func (p Prop) line() string {
	var line strings.Builder
	line.WriteString(p.Name)
	for _, param := range p.Params {
		line.WriteString(";" + param.Name + "=" + param.Value)
	}
	return line.String() + ":" + p.Value
}
