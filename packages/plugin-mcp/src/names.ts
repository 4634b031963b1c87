import { createHash } from "node:crypto";

const MAX_NAME_CHARS = 64;
const MAX_SERVER_CHARS = 24;
const HASH_CHARS = 8;

/** No prefix starts with another, so a rule for one server's tools never matches another's. */
export function prefixOf(server: string): string {
  const words = server.slice(0, MAX_SERVER_CHARS).match(/[a-zA-Z0-9-]+/g) ?? [hashOf(server)];
  return `mcp__${words.join("_")}__`;
}

/** A legal name that depends on no other tool, so it is the same after every restart and list change. */
export function toolNameOf(server: string, tool: string): string {
  const name = prefixOf(server) + tool;
  if (name.length <= MAX_NAME_CHARS && /^[\w-]+$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, MAX_NAME_CHARS - HASH_CHARS - 1)}_${hashOf(tool)}`;
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, HASH_CHARS);
}
