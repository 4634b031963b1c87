import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";

export const HOST_PATTERN: RegExp = /^(\*|(?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])(?::(\d{1,5}))?$/i;

const WEB_PORTS = ["80", "443"];

/** This machine, its networks and its cloud's metadata service. */
const RANGES =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10";
const PRIVATE = new BlockList();
for (const range of RANGES.split(" ")) {
  const [address = "", bits] = range.split("/");
  PRIVATE.addSubnet(address, Number(bits), isIP(address) === 6 ? "ipv6" : "ipv4");
}

/** A connection that no permission covers. */
export class Denied extends Error {
  constructor(host: string, port: string, why = "") {
    const wanted = WEB_PORTS.includes(port) ? host : `${host}:${port}`;
    super(`The sandbox does not allow ${host}:${port}${why}. It needs the permission "net": ["${wanted}"].`);
  }
}

/** Whether `pattern` allows all that `other` does. */
export function coversHost(pattern: string, other: string): boolean {
  const [, name = "", port] = HOST_PATTERN.exec(pattern.toLowerCase()) ?? [];
  const [, otherName = "", otherPort] = HOST_PATTERN.exec(other.toLowerCase()) ?? [];
  const hasPort = port === otherPort || (!port && WEB_PORTS.includes(otherPort ?? ""));
  if (!hasPort || !otherName) return false;
  if (name === otherName) return true;
  return name.startsWith("*") && otherName.endsWith(name.slice(1)) && !isPrivate(otherName);
}

/**
 * The addresses to connect to. Whoever owns a name can point it anywhere, so a private address must be granted
 * as itself. A name that is not granted is never looked up, since a query can carry data out.
 */
export async function addressesOf(
  url: URL,
  net: readonly string[],
): Promise<{ address: string; family: number }[]> {
  const [host, port] = [url.hostname, portOf(url)];
  const isGranted = (name: string): boolean => net.some((pattern) => coversHost(pattern, `${name}:${port}`));
  if (!isGranted(host)) throw new Denied(host, port);
  const found = await lookup(unbracketed(host), { all: true });
  const names = found.map(({ address, family }) => (family === 6 ? `[${address}]` : address));
  const usable = found.filter(
    (_, at) => host === "localhost" || !isPrivate(names[at] ?? "") || isGranted(names[at] ?? ""),
  );
  if (usable.length === 0) throw new Denied(names[0] ?? host, port, `, the private address of ${host}`);
  return usable;
}

/** For a request that this process makes on a sandboxed program's behalf. Rejects unless `net` allows it. */
export async function checkUrl(address: string, net: readonly string[]): Promise<void> {
  const url = new URL(address);
  await addressesOf(url, net);
  // The name is looked up again to connect, and only a certificate shows that it still leads to the same place.
  if (url.protocol !== "https:" && !isPrivate(url.hostname)) throw new Error(`${url.origin} must use https.`);
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === "https:" ? "443" : "80");
}

export function unbracketed(host: string): string {
  return host.replace(/^\[|\]$/g, "");
}

function isPrivate(host: string): boolean {
  const address = unbracketed(host);
  const family = isIP(address);
  return family === 0 ? host === "localhost" : PRIVATE.check(address, family === 6 ? "ipv6" : "ipv4");
}
