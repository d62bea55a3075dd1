package ui

import "fmt"

// App is the workspace as an MCP App: one document that loads nothing, and asks its host for each page.
func App(version string) string {
	return fmt.Sprintf(`<!doctype html><html data-version=%q><meta charset="utf-8">`+
		`<meta name="viewport" content="width=device-width, initial-scale=1"><title>Facteur</title>`+
		`<style>%s%s</style><body><div id="view"></div><script>%s%s</script></body></html>`,
		version, asset("base.css"), asset("workspace.css"), asset("view.js"), asset("assistant.js"))
}
