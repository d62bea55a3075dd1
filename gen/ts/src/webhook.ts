import { Webhook } from "standardwebhooks";
import type { Envelope } from "./tools.gen.js";

export { WebhookVerificationError } from "standardwebhooks";

/**
 * Returns the event of a delivery, if it was signed in the last five minutes with the secret that `setWebhook` gave.
 * Otherwise it throws a `WebhookVerificationError`. An event can come twice: its `id` tells.
 *
 * @param body The bytes received, before any parsing.
 * @param headers Those of a `Request`, or of a request of `node:http`.
 */
export function verifyWebhook(
  secret: string,
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
): Envelope {
  const fields = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  return new Webhook(secret).verify(body, fields as Record<string, string>, { jsonParse: true }) as Envelope;
}
