package parse

import (
	"regexp"
	"strings"
)

// replyMarks matches "Re:" as mail programs write it in several languages, however often.
var replyMarks = regexp.MustCompile(`(?i)^(\s*(re|aw|sv|antw|odp|rif|res|r)(\[\d+\])?[\s\x{a0}]*:)+`)

// IsReply reports whether a subject is marked as a reply's.
func IsReply(subject string) bool { return replyMarks.MatchString(subject) }

// Topic returns what a subject has in common with those of its replies.
func Topic(subject string) string {
	return strings.Join(strings.Fields(strings.ToLower(replyMarks.ReplaceAllString(subject, ""))), " ")
}
