// Prints mailauth's verdict on a message from 127.0.0.1. Arguments: DNS_SERVER RETURN_PATH MESSAGE.
import { Resolver } from "node:dns/promises";
import { authenticate } from "mailauth";

const [server, sender, message] = process.argv.slice(2);
const dns = new Resolver();
dns.setServers([server]);
const resolver = async (name: string, type: string) => (await dns.resolve(name, type)) as string[] | string[][];
const { dkim, spf, dmarc } = await authenticate(message, { ip: "127.0.0.1", helo: "mail.test", mta: "interop.test", sender, resolver, disableBimi: true });
console.log(`dkim=${dkim.results.map((r) => r.status.result)} spf=${spf && spf.status.result} dmarc=${dmarc && dmarc.status.result}`);
