// Package opt moves between Go's zero values and the absent or null values of JSON and SQL.
package opt

import "slices"

// Value returns what p points to, or the zero value.
func Value[T any](p *T) T {
	var zero T
	return Or(p, zero)
}

// Or returns what p points to, or fallback.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// NonZero returns nil for the zero value, and a pointer to anything else.
func NonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// NonEmpty is NonZero for a list.
func NonEmpty[T any](s []T) *[]T {
	if len(s) == 0 {
		return nil
	}
	return &s
}

// List returns an empty list for a nil one, which JSON and SQL would take for null.
func List[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

// Distinct is List without repeats, in the order of first appearance. It is for short lists.
func Distinct[T comparable](s []T) []T {
	distinct := make([]T, 0, len(s))
	for _, v := range s {
		if !slices.Contains(distinct, v) {
			distinct = append(distinct, v)
		}
	}
	return distinct
}
