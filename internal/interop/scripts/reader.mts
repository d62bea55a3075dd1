// Reads an inbox with imapflow, and prints a line for each thing that it sees.
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { ImapFlow } from "imapflow";

const [host = "", port = "", user = "", pass = ""] = process.argv.slice(2);

function newClient(): ImapFlow {
  const client = new ImapFlow({ host, port: Number(port), secure: false, auth: { user, pass }, logger: false, disableAutoIdle: true });
  return client.on("error", () => {}); // a cut shows as "close"
}

const client = newClient();
await client.connect();
console.log("folders", (await client.list()).map((folder) => folder.specialUse).sort().join(" "));

const inbox = await client.mailboxOpen("INBOX");
console.log("opened", inbox.exists, inbox.readOnly);
for (const message of await client.fetchAll("1:*", { envelope: true, bodyStructure: true })) {
  console.log("message", message.uid, message.envelope?.subject, message.bodyStructure?.childNodes?.map((part) => part.type).join(" "));
}
const file = await client.download("1", "2", { uid: true, chunkSize: 1000 });
console.log("file", file.meta?.filename, file.content && (await buffer(file.content)).length);
console.log("found", String(await client.search({ body: "invoice", seen: false }, { uid: true })));
console.log("flagged", await client.messageFlagsAdd("1", ["\\Seen"]));

const arrival = once(client, "exists");
const closed = new Promise<void>((resolve) => client.once("close", resolve));
client.idle().catch(() => {}); // it ends with the connection
console.log("idling");
await arrival;
console.log("arrived", inbox.exists);
await closed;
console.log("cut");

const again = newClient();
await again.connect().then(
  () => console.log("admitted"),
  (error: { authenticationFailed?: boolean }) => console.log("refused", error.authenticationFailed),
);
again.close();
