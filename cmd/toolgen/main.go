// Command toolgen checks openapi.yaml and writes what follows from it: the packages gen/tools and gen/call, the
// pages in docs/tools, and the methods of both SDKs. Run it from the project's root.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// These folders belong to toolgen, which removes any file in them that it did not write.
const (
	packageDir = "gen/tools"
	pagesDir   = "docs/tools"
)

func main() {
	if err := generate("."); err != nil {
		fmt.Fprintf(os.Stderr, "toolgen: openapi.yaml:\n%v\n", err)
		os.Exit(1)
	}
}

// generate writes nothing unless the whole spec is sound.
func generate(root string) error {
	source, err := os.ReadFile(filepath.Join(root, "openapi.yaml"))
	if err != nil {
		return err
	}
	s, err := load(source)
	if err != nil {
		return err
	}
	if err := s.findSources(os.DirFS(root)); err != nil {
		return err
	}
	files, err := render(s)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := write(filepath.Join(root, name), content); err != nil {
			return err
		}
	}
	return errors.Join(prune(root, packageDir, files), prune(root, pagesDir, files))
}

//nolint:gosec // source files, which everyone may read
func write(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func prune(root, dir string, keep map[string][]byte) error {
	return fs.WalkDir(os.DirFS(root), dir, func(name string, entry fs.DirEntry, err error) error {
		if _, kept := keep[name]; err != nil || kept || entry.IsDir() {
			return err
		}
		return os.Remove(filepath.Join(root, name))
	})
}
