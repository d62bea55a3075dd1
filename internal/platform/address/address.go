// Package address reads mail addresses and domain names into the one form that Facteur stores and compares.
package address

import (
	"errors"
	"net/mail"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// Limits of RFC 5321 §4.5.3.1. Only our own addresses keep to the first: the reply addresses of many services do not.
const (
	MaxLocal   = 64
	maxAddress = 254
)

var (
	errAddress = errors.New("not one mail address")
	errDomain  = errors.New("not a domain name")

	dotAtom  = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+(\\.[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+)*$")
	hostname = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))
)

// Parse reads one address as people type it, with or without a name. The result is bare, in lower case and in ASCII.
func Parse(typed string) (string, error) {
	written, err := ParseWritten(typed)
	return written.Folded(), err
}

// ParseWritten is Parse, but keeps the case of the local part.
func ParseWritten(typed string) (Written, error) {
	if strings.ContainsAny(strings.TrimSpace(typed), "\r\n") {
		return "", errAddress
	}
	parsed, err := mail.ParseAddress(strings.TrimPrefix(strings.TrimSpace(typed), "mailto:"))
	if err != nil {
		return "", errAddress
	}
	local := Local(parsed.Address)
	domain, err := ParseDomain(Domain(parsed.Address))
	if err != nil || !dotAtom.MatchString(local) || len(local)+1+len(domain) > maxAddress {
		return "", errAddress
	}
	return Written(local + "@" + domain), nil
}

// ParseDomain reads a domain name of at least two labels. The result is in lower case and in ASCII.
func ParseDomain(typed string) (string, error) {
	name, err := hostname.ToASCII(strings.TrimSuffix(strings.TrimSpace(typed), "."))
	dot := strings.LastIndexByte(name, '.')
	if err != nil || dot < 0 || strings.Trim(name[dot+1:], "0123456789") == "" {
		return "", errDomain
	}
	return name, nil
}

// Local returns what precedes the last @.
func Local(addr string) string { return addr[:max(strings.LastIndexByte(addr, '@'), 0)] }

// Domain returns what follows the last @.
func Domain(addr string) string { return addr[strings.LastIndexByte(addr, '@')+1:] }

// Untagged turns name+tag@domain into name@domain, the mailbox that it reaches.
func Untagged(addr string) string {
	if name, _, tagged := strings.Cut(Local(addr), "+"); tagged && name != "" {
		return name + "@" + Domain(addr)
	}
	return addr
}

// SameMailbox reports whether two addresses differ at most by their tags.
func SameMailbox(a, b string) bool { return a != "" && Untagged(a) == Untagged(b) }

// Within reports whether name is domain or one of its subdomains.
func Within(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// Mask keeps the first character and the domain.
func Mask(addr string) string { return addr[:1] + "•••@" + Domain(addr) }

// ParseParty reads an address, or a domain with or without its @. A domain comes back without it.
func ParseParty(typed string) (string, error) {
	typed = strings.TrimPrefix(strings.TrimSpace(typed), "@")
	if strings.Contains(typed, "@") {
		return Parse(typed)
	}
	return ParseDomain(typed)
}

// Covers reports whether a party names an address: as itself, with a tag, or by its domain or a parent of that.
func Covers(party, addr string) bool {
	return party == addr || party == Untagged(addr) || Within(Domain(addr), party)
}
