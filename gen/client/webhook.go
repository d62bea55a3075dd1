package client

import (
	"encoding/json"
	"fmt"
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// VerifyWebhook returns the event of a delivery, if it was signed in the last five minutes with the secret that
// [Client.SetWebhook] gave. body is the bytes received. An event can come twice: its ID tells.
func VerifyWebhook(secret string, body []byte, header http.Header) (*Envelope, error) {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, fmt.Errorf("read the webhook's secret: %w", err)
	}
	if err := verifier.Verify(body, header); err != nil {
		return nil, err
	}
	event := new(Envelope)
	if err := json.Unmarshal(body, event); err != nil {
		return nil, fmt.Errorf("read the event: %w", err)
	}
	return event, nil
}
