package thread_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

type (
	Args = apptest.Args
	Mail = apptest.Mail
)

const bob, carol, dan = "bob@outside.test", "carol@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }

// replying returns the arguments of a reply, with more as pairs of name and value.
func replying(thread id.Thread, more ...any) Args {
	return text.Pairs(append([]any{"thread_id", thread, "text", "Noted."}, more...)...)
}
