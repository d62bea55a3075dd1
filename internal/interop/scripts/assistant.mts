// A human's assistant, on the official client. Usage: assistant.mjs URL [METADATA_DOCUMENT_URL]
// It prints the address that its human must open, connects once they have agreed, and then approves the waiting
// drafts for each line of its input, printing how many.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import {
  Client,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";

const [url, clientMetadataUrl] = process.argv.slice(2);

// Like hosted assistants, it sends the browser on to another site once it has the code.
const farewell = createServer((_, response) => response.end("You can close this tab.")).listen(0, "127.0.0.1");
const callback = createServer().listen(0, "127.0.0.1");
await Promise.all([once(farewell, "listening"), once(callback, "listening")]);
const origin = (server: typeof callback) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const redirectUrl = `${origin(callback)}/callback`;
const reply = once(callback, "request").then(([request, response]) => {
  response.writeHead(302, { Location: origin(farewell) }).end();
  return new URL(request.url, redirectUrl).searchParams;
});

const state = crypto.randomUUID();
const kept: { client?: StoredOAuthClientInformation; tokens?: StoredOAuthTokens; discovery?: OAuthDiscoveryState; verifier: string } = {
  verifier: "",
};
const authProvider: OAuthClientProvider = {
  redirectUrl,
  clientMetadataUrl,
  clientMetadata: { client_name: "Registered assistant", redirect_uris: [redirectUrl] },
  state: () => state,
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (address) => console.log(address.href),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "assistant", version: "1" }, { versionNegotiation: { mode: "auto" } });

const refused = newTransport();
await assert.rejects(newClient().connect(refused), UnauthorizedError);
assert.equal((await reply).get("state"), state);
await refused.finishAuth(await reply);

const client = newClient();
await client.connect(newTransport());
await client.listTools(); // from here on the client checks each result against its schema

async function call<Result>(name: string, args: Record<string, unknown>): Promise<Result> {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result.content));
  return result.structuredContent as Result;
}

for await (const _ of createInterface(process.stdin)) {
  const { items } = await call<{ items: { id: string; revision: string }[] }>("list_drafts", {});
  for (const { id, revision } of items) {
    await call("approve_message", { message_id: id, revision });
  }
  console.log(`approved ${items.length}`);
}
process.exit();
