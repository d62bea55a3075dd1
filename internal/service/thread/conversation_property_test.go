package thread_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// model is a conversation as the manual describes it, kept without the server's help.
type model struct {
	counterpart string
	known       []string // the participants
	awaiting    []string
	lastParty   string   // who wrote the newest message, or was its To if it is ours
	everyone    []string // the author, To and Cc of the newest incoming one
}

func (m *model) heard(from string, others []string) {
	m.counterpart, m.lastParty, m.everyone = cmp.Or(m.counterpart, from), from, append([]string{from}, others...)
	m.known, m.awaiting = opt.Distinct(slices.Concat(m.known, m.everyone)), opt.Distinct(append(m.awaiting, from))
}

// reached returns whom a reply must reach, its main recipient first, or nil if it must be refused.
func (m *model) reached(to string, all bool, cc []string) []string {
	var main []string
	switch {
	case all:
		main = m.everyone
	case to != "" && slices.Contains(m.known, to):
		main = []string{to}
	case to == "" && m.lastParty == m.counterpart:
		main = []string{m.counterpart}
	default:
		return nil
	}
	return opt.Distinct(slices.Concat(main, cc))
}

func (m *model) wrote(reached []string) {
	m.lastParty, m.awaiting = reached[0], slices.DeleteFunc(m.awaiting, func(p string) bool { return slices.Contains(reached, p) })
}

// someOf draws a third of the people, but one.
func someOf(random *rand.Rand, people []string, but string) []string {
	return slices.DeleteFunc(slices.Clone(people), func(p string) bool { return p == but || random.IntN(3) > 0 })
}

func TestNoMailReachesSomeoneWhoWasNotMeant(t *testing.T) {
	t.Parallel()
	apptest.OnBothSurfaces(t, func(t *testing.T, srv *apptest.Server, ada apptest.Agent) {
		cast := []string{bob, carol, dan, ada.HumanEmail, "joe@home.test"}
		meant := map[string][]string{} // by the text of each reply
		for seed := range uint64(12) {
			random := rand.New(rand.NewPCG(seed, uint64(len(t.Name())))) //nolint:gosec // a repeatable sequence is the point
			random.Shuffle(len(cast), func(i, j int) { cast[i], cast[j] = cast[j], cast[i] })
			play(ada, random, cast[:2+random.IntN(4)], meant)
			srv.Advance(time.Hour) // for the loop breaker
		}
		got := map[string][]string{}
		for _, relayed := range srv.Relay.Messages() {
			body := strings.TrimSpace(parse.Read(relayed.Raw).Text)
			got[body] = slices.Sorted(slices.Values(append(got[body], relayed.To...)))
		}
		apptest.Equal(t, "who got what", got, meant)
		apptest.Equal(t, "enough replies", len(meant) > 30, true)
	})
}

// play runs one conversation of a dozen turns, and notes whom each reply is meant for.
func play(ada apptest.Agent, random *rand.Rand, people []string, meant map[string][]string) {
	var (
		t      = ada.Server.T
		m      model
		thread id.Thread
		root   = "<" + secret.Random() + "@outside.test>"
	)
	for turn := range 12 {
		person := people[random.IntN(len(people))]
		if turn == 0 || random.IntN(5) < 2 {
			others := someOf(random, people, person)
			split := random.IntN(len(others) + 1)
			headers := []string{"Cc: " + strings.Join(others[split:], ", "), "In-Reply-To: " + root}
			if turn == 0 {
				headers[1] = "Message-ID: " + root
			}
			thread = ada.Hear(Mail{From: person, To: strings.Join(append([]string{ada.Inbox.Address}, others[:split]...), ", "), Headers: headers}).ThreadID
			m.heard(person, others)
			continue
		}
		body, cc, how := "Secret "+secret.Random(), someOf(random, m.known, ""), random.IntN(3)
		args, to := replying(thread, "text", body, "cc", cc, "reply_all", how == 1), ""
		if how == 2 {
			to, args["to"] = person, person
		}
		want, answer := m.reached(to, how == 1, cc), ada.Try("reply_to_thread", args)
		if (want == nil) != (answer.Code != "") {
			t.Fatalf("%v in %+v: got %q, want it to reach %v", args, m, answer.Code, want)
		}
		if want != nil {
			m.wrote(want)
			meant[body] = slices.Sorted(slices.Values(want))
			apptest.Equal(t, "unanswered", apptest.Decode[api.SendResult](t, answer).Thread.Unanswered, len(m.awaiting) > 0)
		}
	}
}
