package account

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/contactfile"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/id"
)

const fieldColumns = 100 // the commonest fields; the others share one column

type audienceEntry struct {
	ID    id.Audience `json:"id"`
	Name  string      `json:"name"`
	Files []string    `json:"files"`
}

// table writes rows as name.csv, then name.2.csv and so on, each small enough to be imported. It returns those names.
func table[Row any](
	ctx context.Context, a *archive, name string, header []string, pageAfter func(Row) ([]Row, error), cellsOf func(Row) ([]string, error),
) (files []string, err error) {
	var current *contactfile.Table
	start := func(fileName string) error {
		file, err := a.create(fileName)
		if files = append(files, fileName); err == nil {
			current, err = contactfile.NewTable(file, header...)
		}
		return err
	}
	if err := start(name + ".csv"); err != nil {
		return nil, err
	}
	err = each(ctx, a, pageAfter, func(row Row) error {
		cells, err := cellsOf(row)
		if err == nil && current.Full() {
			if err = current.Flush(); err == nil {
				err = start(fmt.Sprintf("%s.%d.csv", name, len(files)+1))
			}
		}
		if err != nil {
			return err
		}
		return current.Write(cells...)
	})
	if err != nil {
		return nil, err
	}
	return files, current.Flush()
}

func contactCells(columns contactfile.Columns, email, name string, labels []string, fields []byte) ([]string, error) {
	contact := contactfile.Contact{Email: email, Name: name, Labels: labels}
	err := json.Unmarshal(fields, &contact.Fields)
	return columns.Cells(contact), err
}

func (a *archive) contacts(ctx context.Context) error {
	space := a.caller.Space.ID
	fields, err := a.q.ExportContactFields(ctx, db.ExportContactFieldsParams{SpaceID: space, Most: fieldColumns})
	if err != nil {
		return err
	}
	columns := contactfile.NewColumns(fields)
	_, err = table(ctx, a, "contacts", columns.Header(), func(last db.ExportContactsRow) ([]db.ExportContactsRow, error) {
		return a.q.ExportContacts(ctx, db.ExportContactsParams{SpaceID: space, After: last.Email, PageSize: pageSize})
	}, func(c db.ExportContactsRow) ([]string, error) {
		return contactCells(columns, c.Email, c.Name, c.Labels, c.Fields)
	})
	return err
}

func (a *archive) audiences(ctx context.Context) error {
	audiences, err := a.q.AudienceList(ctx, a.caller.Space.ID)
	if err != nil {
		return err
	}
	for i, audience := range audiences {
		files, err := a.members(ctx, audience.ID, "audiences/"+fileName(i, audience.Name))
		if err != nil {
			return err
		}
		a.manifest.Audiences = append(a.manifest.Audiences, audienceEntry{audience.ID, audience.Name, files})
	}
	return nil
}

func (a *archive) members(ctx context.Context, audience id.Audience, name string) (files []string, err error) {
	fields, err := a.q.ExportMemberFields(ctx, db.ExportMemberFieldsParams{AudienceID: audience, Most: fieldColumns})
	if err != nil {
		return nil, err
	}
	columns := contactfile.NewColumns(fields)
	return table(ctx, a, name, columns.Header(), func(last db.AudienceMember) ([]db.AudienceMember, error) {
		return a.q.MemberList(ctx, db.MemberListParams{AudienceID: audience, After: last.Email, PageSize: pageSize})
	}, func(m db.AudienceMember) ([]string, error) {
		return contactCells(columns, m.Email, m.Name, m.Labels, m.Fields)
	})
}

func (a *archive) blocks(ctx context.Context) error {
	space := a.caller.Space
	_, err := table(ctx, a, "blocked", []string{"email", "reason", "source", "created_at"}, func(last db.Suppression) ([]db.Suppression, error) {
		return a.q.ExportSuppressions(ctx, db.ExportSuppressionsParams{SpaceID: space.ID, After: last.ID, PageSize: pageSize})
	}, func(s db.Suppression) ([]string, error) {
		if !strings.Contains(s.Value, "@") { // a domain, written as add_suppression takes it
			s.Value = "@" + s.Value
		}
		return []string{s.Value, string(s.Reason), s.Source, space.Instant(s.CreatedAt).String()}, nil
	})
	return err
}

type campaignFile struct {
	ID         id.Campaign        `json:"id"`
	Name       string             `json:"name"`
	Status     api.CampaignStatus `json:"status"`
	Archived   bool               `json:"archived"`
	InboxID    id.Inbox           `json:"inbox_id"`
	AudienceID *id.Audience       `json:"audience_id"`
	From       string             `json:"from"`
	ReplyTo    string             `json:"reply_to"`
	Steps      json.RawMessage    `json:"steps"`
	StartsAt   *clock.Instant     `json:"starts_at"`
	CreatedAt  clock.Instant      `json:"created_at"`
}

func (a *archive) campaigns(ctx context.Context) error {
	space, index := a.caller.Space, 0
	return each(ctx, a, func(last db.Campaign) ([]db.Campaign, error) {
		return a.q.ExportCampaigns(ctx, db.ExportCampaignsParams{SpaceID: space.ID, After: last.ID})
	}, func(c db.Campaign) error {
		folder := "campaigns/" + fileName(index, c.Name)
		index++
		err := a.document(folder+"/campaign.json", campaignFile{
			c.ID, c.Name, c.Status, c.Archived, c.InboxID, c.AudienceID.OrNil(), c.FromAddress, c.ReplyTo, c.Steps,
			space.InstantOrNil(c.StartsAt), space.Instant(c.CreatedAt),
		})
		if err != nil {
			return err
		}
		return a.recipients(ctx, c.ID, folder+"/recipients")
	})
}

func (a *archive) recipients(ctx context.Context, campaign id.Campaign, name string) error {
	_, err := table(ctx, a, name, []string{"email", "name", "state", "steps_done"}, func(last db.ExportRecipientsRow) ([]db.ExportRecipientsRow, error) {
		return a.q.ExportRecipients(ctx, db.ExportRecipientsParams{CampaignID: campaign, After: last.Email, PageSize: pageSize})
	}, func(r db.ExportRecipientsRow) ([]string, error) {
		return []string{r.Email, r.Name, r.State, strconv.Itoa(r.StepsDone)}, nil
	})
	return err
}

func (a *archive) templates(ctx context.Context) error {
	templates, err := a.q.TemplateList(ctx, a.caller.Space.ID)
	if err != nil {
		return err
	}
	for i, t := range templates {
		file := map[string]any{"id": t.ID, "name": t.Name, "content": json.RawMessage(t.Content)}
		if err := a.document("templates/"+fileName(i, t.Name)+".json", file); err != nil {
			return err
		}
	}
	return nil
}
