package main

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// addHTML adds, for each Markdown page among files, the form in which it is served.
func addHTML(files map[string][]byte) error {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table))
	links := strings.NewReplacer(`"README.md">`, `"./">`, `.md">`, `">`)
	for _, file := range slices.Collect(maps.Keys(files)) {
		name, isPage := strings.CutSuffix(path.Base(file), ".md")
		if !isPage {
			continue
		}
		var page bytes.Buffer
		if err := markdown.Convert(files[file], &page); err != nil {
			return fmt.Errorf("convert %s: %w", file, err)
		}
		files[htmlDir+"/"+name+".html"] = []byte(links.Replace(page.String()))
	}
	return nil
}
