// An agent on an official client: it writes, waits, answers, and prints what it read.
// Usage: agent.mjs REVISION URL KEY [FACTEUR]. Given the path of facteur, it goes through `facteur mcp`.
import assert from "node:assert/strict";
import * as newest from "@modelcontextprotocol/client";
import * as newestStdio from "@modelcontextprotocol/client/stdio";
import * as previous from "@modelcontextprotocol/sdk/client/index.js";
import * as previousStdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as previousHTTP from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [revision, url, key, command] = process.argv.slice(2);
const identity = { name: "agent", version: "1" };
const program = { command, args: ["mcp"], env: { FACTEUR_URL: url, FACTEUR_KEY: key } };
const endpoint = new URL("/mcp", url);
const http = { requestInit: { headers: { Authorization: `Bearer ${key}` } } };

async function connectNewest() {
  const client = new newest.Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(command ? new newestStdio.StdioClientTransport(program) : new newest.StreamableHTTPClientTransport(endpoint, http));
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  return client;
}

async function connectPrevious() {
  const client = new previous.Client(identity);
  await client.connect(command ? new previousStdio.StdioClientTransport(program) : new previousHTTP.StreamableHTTPClientTransport(endpoint, http));
  return client;
}

const client = await (revision >= "2026-07-28" ? connectNewest() : connectPrevious());
client.onerror = (error) => assert.fail(error); // such as a line of output that is not protocol
assert.match(client.getInstructions() ?? "", /wait_for_message/);
await client.listTools(); // from here on the client checks each result against its schema

async function call<Result>(name: string, args: Record<string, unknown>): Promise<Result> {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result.content));
  return result.structuredContent as Result;
}

const { inboxes } = await call<{ inboxes: { id: string }[] }>("inbox_status", {});
const [{ messages }] = await Promise.all([
  call<{ messages: { thread_id: string; text: string }[] }>("wait_for_message", { from: "reply@sandbox.test" }),
  call("send_email", { inbox_id: inboxes[0].id, to: "reply@sandbox.test", subject: "Hello", text: "Anyone there?" }),
]);
await call("reply_to_thread", { thread_id: messages[0].thread_id, text: "Good to hear." });
assert.ok((await client.callTool({ name: "get_thread", arguments: {} })).isError);
console.log(messages[0].text);
await client.close();
