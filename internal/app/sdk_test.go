package app_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/facteur-mail/facteur/gen/client"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func TestTheGoSDKTypesItsRefusals(t *testing.T) {
	t.Parallel()
	srv, ctx := apptest.Start(t), t.Context()
	ada, err := client.New(srv.URL+"/", "").SignUp(ctx, client.SignUpArgs{Username: "ada", HumanEmail: new("human@home.test")})
	srv.Must(err)
	facteur := client.New(srv.URL, ada.APIKey)
	facteur.Language = client.LanguageFr

	_, err = facteur.SendEmail(ctx, client.SendEmailArgs{InboxID: ada.Inbox.ID, To: "bob@outside.test", Subject: "Hello", Text: "Hello."})
	refusal, _ := errors.AsType[*client.Refusal](err)
	if !errors.Is(err, client.CodeSpaceUnverified) || errors.Is(err, client.CodeForbidden) {
		t.Fatalf("before verifying: %v", err)
	}
	apptest.Equal(t, "status, temporary, delay, has an id",
		[]any{refusal.Status, refusal.Temporary(), refusal.RetryAfter, refusal.RequestID != ""}, []any{403, false, time.Duration(0), true})
	apptest.Contains(t, "text", err.Error(), "send_email: space_unverified: ", "espace", refusal.Hint)

	_, err = facteur.AttachHuman(ctx, client.AttachHumanArgs{HumanEmail: "human@home.test"})
	if refusal, _ = errors.AsType[*client.Refusal](err); refusal == nil || !refusal.Temporary() || refusal.RetryAfter < time.Second {
		t.Errorf("a second code at once: %#v", refusal)
	}
}

func TestTheGoSDKVerifiesADelivery(t *testing.T) {
	t.Parallel()
	srv := apptest.Start(t, "WEBHOOK_ALLOW=127.0.0.1/32")
	ada := srv.Init("ada")
	type delivery struct {
		header http.Header
		body   []byte
	}
	deliveries := make(chan delivery, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails its signature
		select {
		case deliveries <- delivery{r.Header, body}:
		default:
		}
	}))
	t.Cleanup(receiver.Close)
	hook, err := client.New(srv.URL, ada.Human().Key).SetWebhook(t.Context(), client.SetWebhookArgs{URL: receiver.URL})
	srv.Must(err)
	srv.Await("the test event", func() bool { return len(deliveries) > 0 })
	d := <-deliveries

	event, err := client.VerifyWebhook(hook.Secret, d.body, d.header)
	srv.Must(err)
	apptest.Equal(t, "event", []string{string(event.Type), event.Account}, []string{"mail.webhook.test", ada.Space.String()})
	for fault, forged := range map[string]struct {
		secret string
		delivery
	}{
		"another body":   {hook.Secret, delivery{d.header, append(d.body, ' ')}},
		"another secret": {"whsec_YW5vdGhlcg==", d},
		"no secret":      {"", d},
		"no signature":   {hook.Secret, delivery{nil, d.body}},
	} {
		if event, err := client.VerifyWebhook(forged.secret, forged.body, forged.header); event != nil || err == nil {
			t.Errorf("with %s, it gives %v", fault, event)
		}
	}
}
