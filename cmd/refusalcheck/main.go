// Command refusalcheck names the refusals that the spec declares and that no test provoked. Its argument is the folder
// in which apptest, given $APPTEST_REFUSALS, noted those it saw. `make test` runs it.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/tools"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: refusalcheck FOLDER")
		os.Exit(2)
	}
	if err := check(os.DirFS(os.Args[1]), tools.All); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println("ok  \tevery declared refusal was provoked")
}

// check wants a file named tool.code for each refusal of each tool. One path returns a code that all tools share, so
// any tool may show it.
func check(seen fs.FS, all []*tools.Tool) error {
	var missing []string
	for _, tool := range all {
		for _, code := range tool.Refusals {
			pattern := tool.Name + "." + string(code)
			if !slices.ContainsFunc(all, func(t *tools.Tool) bool { return !slices.Contains(t.Refusals, code) }) {
				pattern = "*." + string(code)
			}
			if found, _ := fs.Glob(seen, pattern); found == nil && !slices.Contains(missing, pattern) { // the pattern is well formed
				missing = append(missing, pattern)
			}
		}
	}
	if missing != nil {
		return errors.New("no test provokes these refusals: write one, or take the code out of the tool's x-refusals\n\t" + strings.Join(missing, "\n\t"))
	}
	return nil
}
