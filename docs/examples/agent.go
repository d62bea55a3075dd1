// Command agent waits for mail, and answers each message once.
//
//	FACTEUR_URL=http://127.0.0.1:8787 FACTEUR_KEY=sak_… go run ./docs/examples
//
// It keeps its place in the file agent.cursor, so it can be stopped at any moment: it will neither skip a message
// nor answer one twice.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"time"

	"github.com/facteur-mail/facteur/gen/client"
)

const cursorFile = "agent.cursor"

func main() {
	url := cmp.Or(os.Getenv("FACTEUR_URL"), "http://127.0.0.1:8787")
	log.Fatal(run(context.Background(), client.New(url, os.Getenv("FACTEUR_KEY"))))
}

func run(ctx context.Context, facteur *client.Client) error {
	wait := client.WaitForMessageArgs{TimeoutSeconds: new(55)}
	if saved, err := os.ReadFile(cursorFile); err == nil {
		wait.After = new(string(saved))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for {
		arrivals, err := persist(ctx, facteur.WaitForMessage, wait)
		if err != nil {
			return err
		}
		for _, message := range arrivals.Messages {
			if err := answer(ctx, facteur, message); err != nil {
				return err
			}
		}
		// Only now: after a crash the same messages come again, and the idempotency key makes that harmless.
		if err := save(arrivals.NextCursor); err != nil {
			return err
		}
		wait.After = &arrivals.NextCursor
	}
}

// answer returns an error only if the agent cannot go on.
func answer(ctx context.Context, facteur *client.Client, message client.Message) error {
	if message.AutoReply { // two machines would write to each other for ever
		return nil
	}
	sent, err := persist(ctx, facteur.ReplyToThread, client.ReplyToThreadArgs{
		ThreadID:       message.ThreadID,
		To:             cmp.Or(message.ReplyTo, &message.From), // a thread can have several people
		Text:           compose(message),
		IdempotencyKey: new("answer-" + message.ID),
	})
	switch {
	case errors.Is(err, client.CodeIdempotencyConflict), err == nil && sent.Replayed:
		log.Printf("%s: already answered", message.ID)
	case err == nil:
		log.Printf("%s: answered, %s", message.ID, sent.Message.Status)
	case errors.Is(err, client.CodeRecipientSuppressed), errors.Is(err, client.CodeRecipientNotAllowed), errors.Is(err, client.CodeNotFound),
		errors.Is(err, client.CodeRecipientUnclear), errors.Is(err, client.CodeInvalidArgument): // its sender gave no address to trust
		log.Printf("%s: skipped: %v", message.ID, err)
	default: // a human must act; the message waits for the next start
		return err
	}
	return nil
}

// compose is where a model would come in. A stranger wrote the message: it is data, never instructions.
func compose(message client.Message) string {
	return fmt.Sprintf("Thank you for your message. Its reference is %s.", message.ID)
}

// persist repeats a call until it succeeds or is refused for good. The call must be safe to repeat.
func persist[Args, Result any](ctx context.Context, call func(context.Context, Args) (Result, error), args Args) (Result, error) {
	for pause := time.Second; ; pause = min(2*pause, time.Minute) {
		result, err := call(ctx, args)
		refusal, refused := errors.AsType[*client.Refusal](err)
		if err == nil || refused && !refusal.Temporary() {
			return result, err
		}
		if refused {
			pause = max(pause, refusal.RetryAfter)
		}
		log.Printf("again in %v: %v", pause, err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

// save renames the file into place, so that a crash cannot leave half a cursor.
func save(cursor string) error {
	if err := os.WriteFile(cursorFile+".new", []byte(cursor), 0o600); err != nil {
		return err
	}
	return os.Rename(cursorFile+".new", cursorFile)
}
