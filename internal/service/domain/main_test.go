package domain_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func named(domain string) Args { return Args{"domain": domain} }
