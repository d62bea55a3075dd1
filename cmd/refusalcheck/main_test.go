package main

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facteur-mail/facteur/gen/tools"
)

func TestEachToolsOwnRefusalIsWantedAndACommonOneOnce(t *testing.T) {
	t.Parallel()
	all := []*tools.Tool{
		{Name: "read", Refusals: []tools.Code{tools.Internal, tools.NotFound}},
		{Name: "write", Refusals: []tools.Code{tools.Internal, tools.NotFound}},
		{Name: "list", Refusals: []tools.Code{tools.Internal}},
	}
	seen := fstest.MapFS{"read.not_found": {}}
	if err := check(seen, all); err == nil || !strings.HasSuffix(err.Error(), "x-refusals\n\t*.internal\n\twrite.not_found") {
		t.Errorf("with two missing: %v", err)
	}
	seen["write.not_found"], seen["list.internal"] = &fstest.MapFile{}, &fstest.MapFile{}
	if err := check(seen, all); err != nil {
		t.Errorf("with none missing: %v", err)
	}
}
