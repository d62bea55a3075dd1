package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/gen/tools"
)

// A way is how a tool is called.
type way string

const viaHTTP, viaMCP, viaCLI way = "HTTP", "MCP", "CLI"

var (
	ways         = []way{viaHTTP, viaMCP, viaCLI}
	tourSettings = []string{"FACTEUR_SIGNUPS=open", "FACTEUR_WEBHOOK_ALLOW=127.0.0.0/8"}
)

type arguments = map[string]any

// A tour calls every tool in turn, by one way in, and times each call. After a failure it does nothing more.
type tour struct {
	*facteur
	*timings
	ctx      context.Context //nolint:containedctx // a tour is one call
	via      way
	key      string
	tourName string    // unique on its server
	values   arguments // by parameter, what replaces the value in a tool's example
	err      error
}

// tours takes a space round the tour by each way in, as many times as there are runs. A first one warms the server up.
func (b *bench) tours(ctx context.Context, name string, f *facteur, space rig.Space) (*timings, error) {
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer hook.Close()
	var all *timings
	for i, via := range slices.Concat([]way{viaHTTP}, slices.Repeat(ways, b.runs)) {
		if i < 2 {
			all = &timings{name: name, took: map[string]map[way][]float64{}}
		}
		t := &tour{facteur: f, timings: all, ctx: ctx, via: via, key: space.Key, tourName: fmt.Sprint(strings.ToLower(name), i)}
		t.values = arguments{"inbox_id": space.Inbox, "url": hook.URL, "timeout_seconds": 0}
		if t.everything(); t.err != nil {
			return nil, t.err
		}
	}
	return all, nil
}

// do calls a tool with its example, changed by pairs of name and value, and returns the result. A nil value drops the
// argument. What follows a comma in step only tells it from the tool's other steps.
func (t *tour) do(step string, changes ...any) gjson.Result {
	name, _, _ := strings.Cut(step, ",")
	tool, args := tools.Find(name), arguments{}
	t.must(json.Unmarshal(tool.Example, &args))
	for param := range args {
		if value, known := t.values[param]; known {
			args[param] = value
		}
	}
	for change := range slices.Chunk(changes, 2) {
		if args[change[0].(string)] = change[1]; change[1] == nil {
			delete(args, change[0].(string))
		}
	}
	if t.err != nil {
		return gjson.Result{}
	}
	result, took, err := t.timed(tool, args)
	if err != nil {
		t.err = fmt.Errorf("%s by %s: %w", step, t.via, err)
	}
	if t.took[step] == nil {
		t.steps, t.took[step] = append(t.steps, step), map[way][]float64{}
	}
	t.took[step][t.via] = append(t.took[step][t.via], milliseconds(took))
	return result
}

func (t *tour) timed(tool *tools.Tool, args arguments) (gjson.Result, time.Duration, error) {
	encoded, _ := json.Marshal(args) // it came from JSON, or is a string or a number
	if t.via == viaCLI {
		command := []string{tool.Name}
		for _, param := range tool.Params {
			if value := gjson.GetBytes(encoded, param.Name); value.Exists() {
				command = append(command, "--"+param.Flag+"="+value.String())
			}
		}
		start := time.Now()
		printed, err := t.output(t.ctx, t.key, command...)
		return gjson.Parse(printed), time.Since(start), err
	}
	ctx, hangUp := context.WithTimeout(t.ctx, patience)
	defer hangUp()
	c, err := endpoint{t.api.addr, t.key}.dial(ctx)
	if err != nil {
		return gjson.Result{}, 0, err
	}
	through, path := door(overHTTP), "@this"
	if t.via == viaMCP {
		through, path = overMCP, "result.structuredContent"
	}
	start := time.Now()
	answer, err := c.do(through(call{tool: tool.Name, arguments: string(encoded)}))
	took := time.Since(start)
	return gjson.GetBytes(answer, path), took, err
}

func (t *tour) must(err error) {
	if t.err == nil {
		t.err = err
	}
}

// await repeats a step until its result has something at path.
func (t *tour) await(path, step string, changes ...any) (found string) {
	t.must(rig.Await(t.ctx, step+" has "+path, func() (bool, error) {
		found = t.do(step, changes...).Get(path).String()
		return found != "", t.err
	}))
	return found
}

// receive mails the tour's inbox.
func (t *tour) receive(from, to, header, body string) {
	ctx, hangUp := context.WithCancel(t.ctx)
	defer hangUp()
	s, err := rig.DialSMTP(ctx, t.smtpAddr)
	if t.must(err); t.err == nil {
		t.must(s.Begin(from, to))
		t.must(s.Finish(fmt.Appendf(nil, "From: %s\r\nTo: %s\r\n%s\r\n\r\n%s\r\n.\r\n", from, to, header, strings.ReplaceAll(body, "\n", "\r\n"))))
	}
}

func (t *tour) upload(link string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "notes.txt") // a buffer takes everything
	_, _ = io.WriteString(file, "Some notes.")
	t.must(form.Close())
	request, err := http.NewRequestWithContext(t.ctx, http.MethodPost, link, &body)
	if t.must(err); t.err != nil {
		return
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	response, err := http.DefaultClient.Do(request)
	if t.must(err); err == nil {
		t.must(response.Body.Close()) // the next step fails if it was refused
	}
}
