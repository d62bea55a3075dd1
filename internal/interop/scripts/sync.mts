// Syncs both ways with tsdav, and prints what it saw. Usage: sync.mjs SERVER USERNAME PASSWORD EVENT CARD
import assert from "node:assert/strict";
import { DAVClient } from "tsdav";

const [serverUrl, username, password, iCalString, vCardString] = process.argv.slice(2);

// tsdav goes on to other addresses after a refusal, and reports only the last.
const reportRefusals: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  if (response.status === 401) console.error("refused with 401");
  return response;
};

async function logIn(defaultAccountType: "caldav" | "carddav"): Promise<DAVClient> {
  const credentials = { username, password };
  const client = new DAVClient({ serverUrl, credentials, authMethod: "Basic", defaultAccountType, fetch: reportRefusals });
  await client.login();
  return client;
}

const calendars = await logIn("caldav");
const [calendar] = await calendars.fetchCalendars();
const timeRange = { start: "2027-06-01T00:00:00Z", end: "2027-06-08T00:00:00Z" };
const [theirs] = await calendars.fetchCalendarObjects({ calendar, timeRange });
const renamed = { ...theirs, data: String(theirs.data).replace("Review", "Renamed") };
assert.equal((await calendars.updateCalendarObject({ calendarObject: renamed })).status, 204);
assert.equal((await calendars.deleteCalendarObject({ calendarObject: theirs })).status, 412);
assert.equal((await calendars.createCalendarObject({ calendar, filename: "own.ics", iCalString })).status, 201);
assert.ok((await calendars.isCollectionDirty({ collection: calendar })).isDirty);
const changes = await calendars.syncCollection({ url: calendar.url, props: { "d:getetag": {} }, syncLevel: 1, syncToken: calendar.syncToken });
assert.deepEqual(changes.map((change) => change.href), [new URL(theirs.url).pathname, new URL("own.ics", calendar.url).pathname]);

const contacts = await logIn("carddav");
const [addressBook] = await contacts.fetchAddressBooks();
const [card] = await contacts.fetchVCards({ addressBook });
assert.equal((await contacts.createVCard({ addressBook, filename: "own.vcf", vCardString })).status, 201);

console.log(theirs.data, card.data);
