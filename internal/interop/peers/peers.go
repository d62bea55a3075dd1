// Package peers finds and sets up the programs that the checks and the benchmark put Facteur beside.
package peers

import (
	"cmp"
	"os"
	"path/filepath"
)

// Path returns where the scripts in .ci install a program.
func Path(name string) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "facteur-peers", name), err
}
