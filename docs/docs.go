// Package docs embeds the pages that the server shows.
package docs

import "embed"

// Tools holds the folder tools, which cmd/toolgen writes.
//
//go:embed tools/*.md
var Tools embed.FS
