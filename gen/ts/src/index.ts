export { Facteur, type FacteurOptions } from "./client.js";
export { Refusal } from "./refusal.js";
export type * from "./tools.gen.js";
export { verifyWebhook, WebhookVerificationError } from "./webhook.js";
