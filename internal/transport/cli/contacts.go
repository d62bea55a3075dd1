package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/text"
)

const importTimeout = 5 * time.Minute // the server's own limit

// A fileImport is one run of `facteur contacts import`.
type fileImport struct {
	cmd               *cobra.Command
	baseURL, audience string
}

// ContactsCommand returns `facteur contacts`, for a root that Run executes.
func ContactsCommand() *cobra.Command {
	f := &fileImport{}
	f.cmd = &cobra.Command{
		Use:   "import FILE --audience ID-or-name",
		Short: "Import a CSV or XLSX file into an audience",
		Long: "Import a CSV or XLSX file, or standard input for -, into an audience, and print each rejected row with its reason.\n\n" +
			"The key comes from FACTEUR_KEY, in the environment or in ./.env, and needs the permission send, and read to find an audience by name.",
		Example: "  facteur contacts import customers.xlsx --audience Customers",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return f.run(args[0]) },
	}
	f.cmd.Flags().StringVar(&f.audience, "audience", "", "Required. An audience's `id or name`. A new name makes a new audience.")
	addBaseURL(f.cmd, &f.baseURL)
	contacts := &cobra.Command{Use: "contacts", Short: "Import files of contacts"}
	contacts.AddCommand(f.cmd)
	return contacts
}

func (f *fileImport) run(file string) error {
	if f.audience = strings.TrimSpace(f.audience); f.audience == "" {
		return failureError{exitUsage, errors.New("--audience is required")}
	}
	content, err := f.read(file)
	if err != nil {
		return failureError{exitUsage, err}
	}
	audience, created, err := f.findAudience()
	if err != nil {
		return err
	}
	report, err := f.upload(audience, content)
	if _, refused := errors.AsType[*refusedError](err); created && refused { // a refused file changes nothing
		return errors.Join(err, f.call("delete_audience", map[string]any{"audience_id": audience, "confirm": true}, new(any)))
	}
	if err != nil {
		return err
	}
	return printReport(f.cmd.OutOrStdout(), report)
}

func (f *fileImport) read(name string) ([]byte, error) {
	source := f.cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // only read
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, contactfile.MaxBytes+1))
	if len(content) > contactfile.MaxBytes {
		return nil, fmt.Errorf("%s is over %d MB: split it", name, contactfile.MaxBytes>>20)
	}
	return content, err
}

func (f *fileImport) findAudience() (audience id.Audience, created bool, err error) {
	if strings.HasPrefix(f.audience, "aud_") { // a mistyped id must not become a name
		if err := audience.UnmarshalText([]byte(f.audience)); err != nil {
			return audience, false, failureError{exitUsage, fmt.Errorf("--audience: %w", err)}
		}
		return audience, false, nil
	}
	var list api.ListAudiences200JSONResponse
	if err := f.call("list_audiences", nil, &list); err != nil {
		return audience, false, err
	}
	var namesakes []id.Audience
	for _, candidate := range list.Items {
		if strings.EqualFold(candidate.Name, f.audience) {
			namesakes = append(namesakes, candidate.ID)
		}
	}
	switch len(namesakes) {
	case 0:
		var saved api.SaveAudience200JSONResponse
		err := f.call("save_audience", map[string]any{"name": f.audience}, &saved)
		return saved.Audience.ID, true, err
	case 1:
		return namesakes[0], false, nil
	}
	return audience, false, failureError{exitUsage, fmt.Errorf("several audiences are named %q: give one of %s", f.audience, text.List(namesakes))}
}

func (f *fileImport) call(tool string, arguments map[string]any, into any) (err error) {
	body := map[string]json.RawMessage{}
	for name, value := range arguments {
		if body[name], err = encode(value); err != nil {
			return err
		}
	}
	req, err := newRequest(f.baseURL, tools.Find(tool), body)
	if err != nil {
		return err
	}
	result, err := req.send(f.cmd.Context())
	if err != nil {
		return err
	}
	return json.Unmarshal(result, into)
}

// upload posts to the link at the address that the tools were called at, since the public one may be out of reach.
func (f *fileImport) upload(audience id.Audience, content []byte) (report []byte, err error) {
	var link api.ImportLink
	if err := f.call("import_contacts_file", map[string]any{"audience_id": audience}, &link); err != nil {
		return nil, err
	}
	base, _, err := server(f.baseURL)
	if err != nil {
		return nil, err
	}
	return f.post(base.JoinPath("import", path.Base(link.UploadURL)).String(), content)
}

func (f *fileImport) post(url string, content []byte) (report []byte, err error) {
	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	file, _ := parts.CreateFormFile("file", "contacts") // a buffer takes everything
	_, _ = file.Write(content)
	_ = parts.Close()

	size := int64(form.Len())
	// The last byte of the bar is the server's work, so that it stays on screen until the answer.
	bar := progressbar.NewOptions64(size+1,
		progressbar.OptionSetWriter(f.cmd.ErrOrStderr()), progressbar.OptionSetVisibility(isTerminal(f.cmd.ErrOrStderr())),
		progressbar.OptionSetDescription(say("import.progress")), progressbar.OptionShowBytes(true), progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	defer bar.Close() //nolint:errcheck // it only clears its line
	req, err := http.NewRequestWithContext(f.cmd.Context(), http.MethodPost, url, io.TeeReader(&form, bar))
	if err != nil {
		return nil, err
	}
	req.ContentLength = size
	req.Header.Set("Content-Type", parts.FormDataContentType())
	req.Header.Set("Accept-Language", AcceptLanguage())
	req.Header.Set("Expect", "100-continue") // so that a busy server's refusal is not lost to a broken pipe
	return fetch(req, importTimeout)
}

// printReport gives a program JSON, and a person at a terminal a line for each rejected row.
func printReport(out io.Writer, document []byte) error {
	var report struct {
		Imported int
		Rejected []struct {
			Row            int
			Value, Message string
		}
	}
	if !isTerminal(out) || json.Unmarshal(document, &report) != nil {
		return printJSON(out, document)
	}
	label := say("import.row")
	for _, row := range report.Rejected {
		fmt.Fprintf(out, "%s %d  %q  %s\n", label, row.Row, row.Value, escapeControls(row.Message))
	}
	_, err := fmt.Fprintln(out, say("import.result", "imported", report.Imported, "rejected", len(report.Rejected)))
	return err
}
