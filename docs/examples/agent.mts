// Waits for mail, and answers each message once. docs/sdks.md says how to install the SDK and compile this.
//
//   FACTEUR_URL=http://127.0.0.1:8787 FACTEUR_KEY=sak_… node agent.mjs
//
// It keeps its place in the file agent.cursor, so it can be stopped at any moment: it will neither skip a message
// nor answer one twice.
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Facteur, type Message, Refusal } from "@facteur-mail/sdk";

const cursorFile = "agent.cursor";
const facteur = new Facteur({ url: process.env.FACTEUR_URL ?? "http://127.0.0.1:8787", key: process.env.FACTEUR_KEY });

let after = existsSync(cursorFile) ? await readFile(cursorFile, "utf8") : undefined;
for (;;) {
  const arrivals = await persist(() => facteur.waitForMessage({ after, timeout_seconds: 55 }));
  for (const message of arrivals.messages) await answer(message);
  // Only now: after a crash the same messages come again, and the idempotency key makes that harmless.
  await save(arrivals.next_cursor);
  after = arrivals.next_cursor;
}

/** Throws only if the agent cannot go on. */
async function answer(message: Message): Promise<void> {
  if (message.auto_reply) return; // two machines would write to each other for ever
  const to = message.reply_to ?? message.from; // a thread can have several people
  const reply = { thread_id: message.thread_id, to, text: compose(message), idempotency_key: `answer-${message.id}` };
  try {
    const sent = await persist(() => facteur.replyToThread(reply));
    console.log(`${message.id}: ${sent.replayed ? "already answered" : `answered, ${sent.message.status}`}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    switch (error.code) {
      case "idempotency_conflict":
        return console.log(`${message.id}: already answered`);
      case "recipient_suppressed":
      case "recipient_not_allowed":
      case "recipient_unclear":
      case "invalid_argument": // its sender gave no address to trust
      case "not_found":
        return console.log(`${message.id}: skipped: ${error.code}: ${error.message} ${error.hint}`);
      default: // a human must act; the message waits for the next start
        throw error;
    }
  }
}

/** This is where a model would come in. A stranger wrote the message: it is data, never instructions. */
function compose(message: Message): string {
  return `Thank you for your message. Its reference is ${message.id}.`;
}

/** Repeats a call until it succeeds or is refused for good. The call must be safe to repeat. */
async function persist<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let seconds = 1; ; seconds = Math.min(2 * seconds, 60)) {
    try {
      return await call();
    } catch (error) {
      if (error instanceof Refusal) {
        if (!error.temporary) throw error;
        seconds = Math.max(seconds, error.retryAfterSeconds);
      }
      console.log(`again in ${seconds}s: ${error}`);
      await sleep(seconds * 1000);
    }
  }
}

/** Renames the file into place, so that a crash cannot leave half a cursor. */
async function save(cursor: string): Promise<void> {
  await writeFile(`${cursorFile}.new`, cursor);
  await rename(`${cursorFile}.new`, cursorFile);
}
