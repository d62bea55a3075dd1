package bounce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/internal/mail/parse"
)

// standardBounce reads the fields of RFC 3464 §2.3, from their own part or else from the text.
func (c *content) standardBounce() Report {
	groups := recipientGroups(cmp.Or(c.status, c.prose))
	recipients := make([]string, len(groups))
	for i, group := range groups {
		recipients[i] = firstAddress(group["final-recipient"], group["original-recipient"])
		if len(groups) == 1 && recipients[i] == "" {
			recipients[i] = firstAddress(strings.Join(c.recipients(), " "))
		}
	}
	passages := c.passages(recipients)
	var failures []Failure
	var harmless Report
	for i, group := range groups {
		action, status := strings.ToLower(group["action"]), statusIn(group["status"])
		switch {
		case strings.HasPrefix(action, "delay"):
			harmless = Report{Kind: SoftBounce, Recipient: recipients[i], Delayed: true}
		case slices.Contains([]string{"delivered", "relayed", "expanded", "deliverable"}, action), action == "" && strings.HasPrefix(status, "2"):
			harmless.Kind, harmless.Delayed = cmp.Or(harmless.Kind, NotAReport), true
		default:
			failure := newFailure(recipients[i], status, diagnosis(group["diagnostic-code"], passages[recipients[i]]))
			if original := firstAddress(group["original-recipient"]); original != failure.Recipient {
				failure.Original = original
			}
			failures = append(failures, failure)
		}
	}
	if failures == nil {
		return harmless
	}
	return bounced(failures)
}

// diagnosis returns the Diagnostic-Code without its type, and takes from the text what the field leaves out.
func diagnosis(diagnostic, passage string) string {
	if kind, rest, typed := strings.Cut(diagnostic, ";"); typed && !strings.Contains(strings.TrimSpace(kind), " ") {
		diagnostic = strings.TrimSpace(rest)
	}
	if !strings.ContainsFunc(diagnostic, func(r rune) bool { return r > '9' }) {
		return strings.TrimSpace(diagnostic + "\n" + reasonIn(passage)) // no words, at best a code
	}
	return diagnostic + stageIn(passage)
}

// recipientGroups returns the fields of each recipient. Not all servers leave a blank line between two groups,
// so a repeated field starts one too.
func recipientGroups(text string) []map[string]string {
	var groups []map[string]string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		var group map[string]string
		for name, value := range fields(paragraph) {
			if !slices.Contains([]string{"final-recipient", "original-recipient", "action", "status", "diagnostic-code"}, name) {
				continue
			}
			if _, repeated := group[name]; repeated || group == nil {
				group = map[string]string{}
				groups = append(groups, group)
			}
			group[name] = value
		}
	}
	groups = slices.DeleteFunc(groups, func(g map[string]string) bool { return g["final-recipient"]+g["original-recipient"] == "" })
	return groups[:min(len(groups), maxFailures)]
}

// isFeedbackLoop recognises the complaints that do not come as multipart/report.
func isFeedbackLoop(m *parse.Message) bool {
	return strings.HasPrefix(m.Subject, "complaint about message from ") || carries(m, "message/feedback-report")
}

// complaint reads a feedback report (RFC 5965), or Outlook.com's form: the mail itself, with a field that names who complained.
func (c *content) complaint() Report {
	feedback := c.feedback
	if feedback == "" && strings.Contains(strings.ToLower(c.message.Header.Get("Content-Type")), "feedback-report") {
		feedback = c.prose // its MIME structure is broken
	}
	outlook := field(c.original, "x-hmxmroriginalrecipient")
	switch strings.ToLower(field(feedback, "feedback-type")) {
	case "not-spam", "auth-failure": // nobody complained (RFC 6430, RFC 6591)
		return Report{Kind: NotAReport}
	case "":
		if c.feedback == "" && (outlook == "" || c.status != "") {
			return Report{}
		}
	}
	named := firstAddress(field(feedback, "original-rcpt-to"), field(feedback, "removal-recipient"), outlook)
	return Report{Kind: Complaint, Recipient: cmp.Or(named, c.onlyAddressee())}
}
