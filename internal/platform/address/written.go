package address

import (
	"slices"
	"strings"
)

// Written is an address with its local part as someone wrote it. Only the host that owns an address may ignore
// that part's case (RFC 5321 §2.4), so this is the form in which it leaves.
type Written string

// Folded returns the form that is stored and compared.
func (w Written) Folded() string { return strings.ToLower(string(w)) }

// UnmarshalText reads the address with ParseWritten.
func (w *Written) UnmarshalText(typed []byte) (err error) {
	*w, err = ParseWritten(string(typed))
	return err
}

// MarshalText folds the address, so that two calls which differ only in its case are the same call.
func (w Written) MarshalText() ([]byte, error) { return []byte(w.Folded()), nil }

// Spellings are the written forms of some addresses, where these differ from the folded ones.
type Spellings []string

// Fold returns an address folded, and keeps its spelling unless it has one already.
func (s *Spellings) Fold(w Written) string {
	addr := w.Folded()
	if addr != string(w) && s.Of(addr) == addr {
		*s = append(*s, string(w))
	}
	return addr
}

// FoldAll is Fold for several.
func (s *Spellings) FoldAll(written []Written) []string {
	addrs := make([]string, len(written))
	for i, w := range written {
		addrs[i] = s.Fold(w)
	}
	return addrs
}

// Of returns a folded address as it was written.
func (s Spellings) Of(addr string) string {
	if i := slices.IndexFunc(s, func(w string) bool { return strings.EqualFold(w, addr) }); i >= 0 {
		return s[i]
	}
	return addr
}

// OfAll is Of for several.
func (s Spellings) OfAll(addrs []string) []string {
	written := make([]string, len(addrs))
	for i, addr := range addrs {
		written[i] = s.Of(addr)
	}
	return written
}
