// Uses the installed SDK against a server, and fails if it does not keep its promises. Arguments: URL HUMAN_KEY.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type EventType, Facteur, Refusal, verifyWebhook, WebhookVerificationError } from "@facteur-mail/sdk";

const [url, key] = process.argv.slice(2);
const facteur = new Facteur({ url: `${url}/`, key, language: "fr" });

async function refusalOf(call: Promise<unknown>): Promise<Refusal> {
  const outcome = await call.catch((error) => error);
  assert(outcome instanceof Refusal, String(outcome));
  return outcome;
}

const visitor = await new Facteur({ url }).signUp({ username: "grace" });
assert.equal((await new Facteur({ url, key: visitor.api_key }).listInboxes()).items[0].address, visitor.inbox.address);

const missing = await refusalOf(facteur.inboxStatus({ inbox_id: visitor.inbox.id }));
assert.deepEqual([missing.code, missing.status, missing.temporary, missing.retryAfterSeconds], ["not_found", 404, false, 0]);
assert.match(missing.hint, /identifiant/);
assert.notEqual(missing.requestId, "");

await assert.rejects(facteur.waitForMessage({}, { signal: AbortSignal.abort() }), { name: "AbortError" });

// @ts-expect-error: no such code
assert(missing.code !== "not_fuond");
// @ts-expect-error: no such argument
assert.equal((await refusalOf(facteur.listThreads({ colour: "blue" }))).code, "invalid_argument");
// @ts-expect-error: a required argument is missing
assert.equal((await refusalOf(facteur.getThread({}))).code, "invalid_argument");

const receiver = createServer().listen(0, "127.0.0.1");
await once(receiver, "listening");
const hook = { url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/` };
const delivery = once(receiver, "request") as Promise<[IncomingMessage, ServerResponse]>;
const { secret } = await facteur.setWebhook(hook);
const [request, response] = await delivery;
const body = await buffer(request);
response.writeHead(204, { Connection: "close" }).end();
receiver.close();

const type: EventType = verifyWebhook(secret, body, request.headers).type;
assert.equal(type, "mail.webhook.test");
const headers = new Headers(request.headers as Record<string, string>);
assert.equal(verifyWebhook(secret, body.toString(), headers).id, headers.get("webhook-id"));
assert.throws(() => verifyWebhook(secret, `${body} `, headers), WebhookVerificationError);
assert.throws(() => verifyWebhook(`whsec_${btoa("another secret")}`, body, headers), WebhookVerificationError);

const inbox_id = (await facteur.listInboxes()).items[0].id;
const { api_key } = await facteur.createKey({ name: "capped", daily_cap: 1 });
const capped = (to: string) => new Facteur({ url, key: api_key }).sendEmail({ inbox_id, to, subject: "Hello", text: "Hello.", requires_approval: true });
await capped("bob@outside.test");
const limit = await refusalOf(capped("carol@outside.test"));
assert.deepEqual([limit.code, limit.temporary, limit.retryAfterSeconds > 60], ["key_daily_cap", true, true]);

console.log("done");
