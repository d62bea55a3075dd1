package suppression_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type (
	Args = apptest.Args
	Mail = apptest.Mail
)

const bob, carol, dan = "bob@outside.test", "carol@outside.test", "dan@outside.test"

func TestMain(m *testing.M) { apptest.Main(m) }
