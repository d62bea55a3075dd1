// Calls one tool with the official MCP client, and prints its result. Arguments: URL KEY TOOL JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, key, name, args] = process.argv.slice(2);
const headers: Record<string, string> = key ? { Authorization: `Bearer ${key}` } : {};
const client = new Client({ name: "interop", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
await client.listTools(); // the client then checks the result against the tool's output schema
const result = await client.callTool({ name, arguments: JSON.parse(args) });
await client.close();
if (result.isError) throw new Error(JSON.stringify(result.content));
console.log(JSON.stringify(result.structuredContent));
