package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

const (
	shortList = 10_000
	longList  = 100_000
)

// outreach imports a short list and a long one, and previews a campaign to each.
func (b *bench) outreach(ctx context.Context) error {
	var trials []trial
	for _, size := range []int{shortList, longList} {
		var preview sample
		trials = append(trials, func(ctx context.Context) (imported sample, err error) {
			imported, preview, err = b.importAndPreview(ctx, size)
			return imported, err
		}, func(context.Context) (sample, error) { return preview, nil })
	}
	medians, err := b.medians(ctx, trials...)
	if err != nil {
		return err
	}
	for i, job := range []struct {
		name  string
		limit float64 // ms
	}{{"import", 10_000}, {"preview", 2000}} {
		short, long, name := medians[i], medians[i+2], fmt.Sprint(job.name, ", ", longList)
		b.report.print(line{name, millis, "its limit", 1}, long, sample{value: job.limit})
		b.report.print(line{name, millis, fmt.Sprint("the same at ", shortList), 1.5 * longList / shortList}, long, short)
	}
	return nil
}

// importAndPreview times both on a new server with pacing on, with no upkeep of the database in between.
func (b *bench) importAndPreview(ctx context.Context, size int) (imported, previewed sample, err error) {
	f, err := b.startFacteur(ctx, 1)
	if err != nil {
		return imported, previewed, err
	}
	defer f.stop()
	file := filepath.Join(f.Dir, "contacts.csv")
	if err := os.WriteFile(file, contactList(size), 0o600); err != nil {
		return imported, previewed, err
	}
	err = f.inDatabase(ctx, func(conn *pgx.Conn) error { return execute(ctx, conn, "UPDATE spaces SET pacing = 'careful'") })
	if err != nil {
		return imported, previewed, err
	}
	var audience string
	imported, err = f.rate(func() (int, error) {
		audience, err = f.importFile(ctx, file, size)
		return 1, err
	})
	if err == nil {
		previewed, err = f.preview(ctx, audience, size)
	}
	return imported.asTime(), previewed.asTime(), err
}

// importFile runs the command, which posts the file to an import link.
func (f *facteur) importFile(ctx context.Context, file string, size int) (audience string, err error) {
	printed, err := f.output(ctx, f.api.key, "contacts", "import", file, "--audience", "Customers")
	if err != nil {
		return "", err
	}
	var report struct {
		AudienceID string `json:"audience_id"`
		Imported   int
	}
	if err := json.Unmarshal([]byte(printed), &report); err != nil || report.Imported != size {
		return "", fmt.Errorf("import %d rows: wrong answer: %.400s", size, printed)
	}
	return report.AudienceID, nil
}

func (f *facteur) preview(ctx context.Context, audience string, size int) (sample, error) {
	const draft = `{"name":"News","inbox_id":%q,"audience_id":%q,
		"steps":[{"delay_days":0,"variants":[{"subject":"Hello {{name}}","text":"How are things at {{Company}}?"}]}]}`
	var saved struct{ Campaign struct{ ID string } }
	if err := f.call(ctx, "save_campaign", fmt.Sprintf(draft, f.inboxes[0], audience), &saved); err != nil {
		return sample{}, err
	}
	return f.rate(func() (int, error) {
		var preview struct {
			Recipients int
			Deferred   int `json:"deferred_count"`
		}
		err := f.call(ctx, "preview_campaign", fmt.Sprintf(`{"campaign_id":%q}`, saved.Campaign.ID), &preview)
		if err == nil && (preview.Recipients != size || preview.Deferred == 0) { // pacing defers nearly all
			err = fmt.Errorf("preview %d recipients: wrong answer: %+v", size, preview)
		}
		return 1, err
	})
}

func contactList(size int) []byte {
	var file strings.Builder
	file.WriteString("First name;Last name;E-mail;Company;Postcode\r\n")
	for n := range size {
		fmt.Fprintf(&file, "Zoé;Martin %d;zoe.%[1]d@firm%d.%s;Firm %[2]d;%05[1]d\r\n", n, n%997, outsideZone)
	}
	return []byte(file.String())
}
