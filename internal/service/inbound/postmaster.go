package inbound

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/mail/compose"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/limit"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/notice"
)

// These addresses are on every spammer's list. What is not passed on is still kept.
var forwards = limit.Acts{Act: "forward to the operator", Count: 100, Per: clock.Day}

// isPostmaster reports whether a name is one of the operator's.
func isPostmaster(local string) bool { return local == "postmaster" || local == "abuse" }

// keepForOperator stores a message once, and has it forwarded.
func keepForOperator(ctx context.Context, tx *store.Tx, cfg *config.Config, mail db.OperatorMailInsertParams) error {
	kept, err := tx.OperatorMailInsert(ctx, mail)
	if err != nil {
		return store.IgnoreMissing(err) // a sender's retry
	}
	if wait, err := forwards.Take(ctx, tx, cfg.Keys, ""); err != nil || wait > 0 {
		return err
	}
	tx.Enqueue(jobs.OperatorMail{ID: kept})
	return nil
}

// OperatorAddress returns the operator's own address: FACTEUR_OPERATOR_EMAIL, or the human of the first `admin init`, or "".
func OperatorAddress(ctx context.Context, q store.Session, cfg *config.Config) (string, error) {
	if cfg.OperatorEmail != "" {
		return cfg.OperatorEmail, nil
	}
	human, err := q.OperatorOwnAddress(ctx)
	return human, store.IgnoreMissing(err)
}

// PostmasterForwarder mails the operator what has been kept.
type PostmasterForwarder struct {
	Mailer notice.Mailer
	Log    *slog.Logger
}

// Work sends a message on as an attachment, with no return path: a bounce would come back here, and be sent on in turn.
func (f PostmasterForwarder) Work(ctx context.Context, job jobs.OperatorMail) error {
	database, cfg := f.Mailer.DB, f.Mailer.Config
	mail, err := database.OperatorMailGet(ctx, job.ID)
	if err != nil {
		return store.IgnoreMissing(err)
	}
	to, err := OperatorAddress(ctx, database.Session, cfg)
	if err != nil || to == "" || to == mail.Recipient {
		f.Log.WarnContext(ctx, "mail for the operator is waiting; read it with `facteur admin mail list`", "to", mail.Recipient)
		return err
	}
	from := "postmaster@" + cmp.Or(cfg.Domain, address.Domain(mail.Recipient))
	return f.Mailer.Post(ctx, "", compose.Letter{
		From: compose.Person{Name: "Facteur", Address: from}, To: compose.Person{Address: to},
		Subject: fmt.Sprintf("[%s] %.200s", mail.Recipient, mail.Subject), Date: database.Now(), MessageID: compose.NewMessageID(address.Domain(from)),
		Text:  text.Render(cfg.Language, "operator_mail", mail) + "\n",
		Files: []compose.File{{Name: "message.eml", Content: mail.Raw}},
	})
}
