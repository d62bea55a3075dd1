package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"go/format"
	"path"
	"strconv"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

// render returns every generated file, by its path from the project's root.
func render(s *spec) (map[string][]byte, error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"spec":     func() *spec { return s },
		"spaces":   func() []choice { return spaces },
		"effects":  func() []choice { return effects },
		"compact":  compact,
		"indented": indented,
		"goName":   goName,
		"goNames":  goNames,
		"goString": goString,
		"tsName":   tsName,
		"cell":     cell,
		"oneLine":  oneLine,
		"codeList": codeList,
		"shell":    shellQuote,
	}).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		packageDir + "/openapi.yaml": s.source,
		packageDir + "/openapi.json": []byte(indented(s.tree) + "\n"),
	}
	var faults []error
	add := func(file, template string, data any) {
		var out bytes.Buffer
		err := templates.ExecuteTemplate(&out, template, data)
		if files[file] = out.Bytes(); err == nil && path.Ext(file) == ".go" {
			files[file], err = format.Source(out.Bytes())
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("write %s: %w", file, err))
		}
	}
	add(packageDir+"/tools.gen.go", "tools.go.tmpl", s)
	add(packageDir+"/codes.gen.go", "codes.go.tmpl", s)
	add(packageDir+"/llms.txt", "llms.txt.tmpl", s)
	add("gen/call/call.gen.go", "call.go.tmpl", s)
	add("gen/client/tools.gen.go", "client.go.tmpl", s)
	add("gen/ts/src/tools.gen.ts", "client.ts.tmpl", s)
	add(pagesDir+"/README.md", "index.md.tmpl", s)
	add(pagesDir+"/refusals.md", "refusals.md.tmpl", s)
	for _, t := range s.Tools {
		add(pagesDir+"/"+t.Name+".md", "tool.md.tmpl", t)
		schemas := object{{"inputSchema", t.Request.Schema}, {"outputSchema", t.Result.Schema}}
		files[packageDir+"/schemas/"+t.Name+".json"] = []byte(indented(schemas) + "\n")
	}
	return files, cmp.Or(faults...)
}

// goName turns not_found into NotFound.
func goName(snake string) string {
	return joinEach(strings.Split(snake, "_"), "", func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
}

// tsName turns send_email into sendEmail.
func tsName(snake string) string { return snake[:1] + goName(snake)[1:] }

func goNames(snakes []string) string { return joinEach(snakes, ", ", goName) }

// goString prefers backquotes, in which JSON stays readable.
func goString(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func joinEach(elements []string, separator string, show func(string) string) string {
	shown := make([]string, len(elements))
	for i, element := range elements {
		shown[i] = show(element)
	}
	return strings.Join(shown, separator)
}
