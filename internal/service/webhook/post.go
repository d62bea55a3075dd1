package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/jobs"
	"github.com/facteur-mail/facteur/internal/platform/netguard"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/journal"
)

const (
	postTimeout = 10 * time.Second
	maxDrained  = 16 << 10 // of an answer, so that the connection can be used again
)

// The waits after each failed attempt: a little over a day in all.
var retries = []time.Duration{
	5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 9 * time.Hour,
}

// Work makes one attempt at a delivery.
func (t Tools) Work(ctx context.Context, job jobs.Webhook) error {
	row, err := t.DB.DeliveryGet(ctx, job.EventID)
	d := row.WebhookDelivery
	if err != nil || d.Round != job.Round || d.Status != api.DeliveryStatusPending {
		return store.IgnoreMissing(err)
	}
	req, err := t.request(ctx, row.Webhook, d)
	if req == nil {
		return access.IgnoreNotFound(err)
	}
	record := db.DeliveryRecordParams{EventID: d.EventID, Round: d.Round, Status: api.DeliveryStatusFailed}
	var again error
	outcome, taken := t.post(req)
	switch record.LastOutcome = outcome; {
	case taken:
		record.Status = api.DeliveryStatusDelivered
	case d.RoundAttempts < len(retries):
		wait := retries[d.RoundAttempts]
		record.Status, record.NextAttemptAt, again = api.DeliveryStatusPending, new(t.DB.Now().Add(wait)), jobs.Snooze(wait)
	}
	return cmp.Or(t.DB.DeliveryRecord(ctx, record), again)
}

// request returns the signed POST of an event.
func (t Tools) request(ctx context.Context, hook db.Webhook, d db.WebhookDelivery) (*http.Request, error) {
	s, err := access.OpenSpace(ctx, t.DB.Session, hook.SpaceID)
	if err != nil {
		return nil, err
	}
	events, err := journal.Feed(ctx, t.DB.Session, s, journal.Span{After: d.Position - 1, Last: d.Position, Limit: 1})
	if len(events) == 0 {
		return nil, cmp.Or(err, access.NotFound())
	}
	body, err := json.Marshal(events[0].Envelope)
	var key string
	if err := errors.Join(err, t.Config.Keys.Open(sealPurpose, hook.Sealed, &key)); err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(key)
	if err != nil {
		return nil, err
	}
	now := time.Now() // the receiver compares it with its own clock
	signature, err := signer.Sign(d.EventID.String(), now, body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the webhook's URL is not valid") // the cause would quote it
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Facteur/"+tools.Version)
	req.Header.Set(standardwebhooks.HeaderWebhookID, d.EventID.String())
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return req, nil
}

// post says how it went in words of our own: the cause of a failure can name this machine's resolver or network.
func (t Tools) post(req *http.Request) (outcome string, taken bool) {
	ctx, cancel := context.WithTimeout(req.Context(), postTimeout)
	defer cancel()
	resp, err := t.Client.Do(req.WithContext(ctx))
	_, unknownName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, netguard.ErrForbidden), errors.Is(err, netguard.ErrForbiddenURL):
		return "the address is not allowed", false
	case unknownName:
		return "the name was not found", false
	case badCertificate:
		return "the certificate is not valid", false
	case ctx.Err() != nil && err != nil:
		return "no answer in time", false
	case err != nil:
		return "no connection", false
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, maxDrained) // only the status counts
	return "HTTP " + strconv.Itoa(resp.StatusCode), resp.StatusCode/100 == 2
}
