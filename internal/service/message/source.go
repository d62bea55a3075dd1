package message

import (
	"context"
	"slices"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/parse"
	"github.com/facteur-mail/facteur/internal/service/attachment"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// addSource adds to a result what was asked for of the message's source.
func (t Tools) addSource(ctx context.Context, result *api.GetMessage200JSONResponse, include []api.GetMessageArgsInclude) error {
	message := result.Message
	raw, err := thread.Raw(ctx, t.DB.Session, message.ID)
	if err != nil {
		return err
	}
	source := &parse.Message{}
	if raw != nil {
		source = parse.Read(raw)
	} else if message.HasHTML {
		letter, err := thread.Letter(ctx, t.DB.Session, message.ID)
		if source.HTML = letter.HTML; err != nil {
			return err
		}
	}
	if slices.Contains(include, api.GetMessageArgsIncludeHTML) && source.HTML != "" {
		result.HTML = new(parse.CleanHTML(source.HTML))
	}
	if raw == nil {
		return nil
	}
	if slices.Contains(include, api.GetMessageArgsIncludeRaw) {
		result.RawURL = new(attachment.RawLink(t.Config, message.ID, t.DB.Now()))
	}
	if slices.Contains(include, api.GetMessageArgsIncludeHeaders) {
		fields := []api.HeaderField{}
		for _, field := range source.Fields() {
			fields = append(fields, api.HeaderField(field))
		}
		result.Headers = &fields
	}
	return nil
}
