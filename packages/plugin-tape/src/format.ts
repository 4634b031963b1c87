import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import * as z from "zod/mini";
import type { TapeEntry } from "./entries.js";
import { apply, diff, type Patch } from "./patch.js";

// A tape is JSON lines: the header, then one entry a line. A request or a snapshot repeats the whole history,
// so each is written as a patch on the one before it in its chain, which one writer keeps for one thread.

const VERSION = 1;
export const HEADER = `${JSON.stringify({ format: "vellum-tape", version: VERSION })}\n`;

const LARGE_FIELDS: Partial<Record<string, string>> = { model: "request", run: "snapshot" };

const headerShape = z.object({ format: z.literal("vellum-tape"), version: z.int() });
const lineShape = z.looseObject({
  type: z.enum(["send", "run", "answer", "model", "tool", "edit", "reply", "verdict", "exit"]),
  conversationId: z.string(),
  turnId: z.string(),
  thread: z.string(),
  chain: z.optional(z.string()),
});

/** Gives a function that turns each next entry into its line. */
export function encoder(): (entry: TapeEntry) => string {
  const chains = new LRUCache<string, { chain: string; last: unknown }>({ max: 200 });
  return (entry) => {
    const field = LARGE_FIELDS[entry.type];
    if (!field) return `${JSON.stringify(entry)}\n`;
    const key = JSON.stringify([field, entry.conversationId, entry.thread]);
    const { chain, last } = chains.get(key) ?? { chain: randomUUID().slice(0, 8) };
    const value = (entry as unknown as Record<string, unknown>)[field];
    chains.set(key, { chain, last: value });
    return `${JSON.stringify({ ...entry, chain, [field]: diff(last, value) })}\n`;
  };
}

export function encodeTape(entries: readonly TapeEntry[]): string {
  return HEADER + entries.map(encoder()).join("");
}

/** `name` is what errors call the tape. A line that a crash cut short is left out. */
export function decodeTape(text: string, name: string): TapeEntry[] {
  const [header = "", ...lines] = text.split(/\r\n?|\n/);
  checkHeader(header, name);
  const chains = new Map<string | undefined, unknown>();
  return lines.flatMap((line, index) => {
    const value = parsed(line);
    const isCutShort = value === undefined && line.startsWith('{"type":');
    if (line.trim() === "" || isCutShort) return [];
    try {
      const { chain, ...entry } = lineShape.parse(value);
      const field = LARGE_FIELDS[entry.type];
      if (field) chains.set(chain, apply(chains.get(chain), entry[field] as Patch));
      return (field ? { ...entry, [field]: chains.get(chain) } : entry) as unknown as TapeEntry;
    } catch (cause) {
      throw new Error(`Line ${index + 2} of ${name} is not a tape's entry.`, { cause });
    }
  });
}

export function checkHeader(line: string, name: string): void {
  const version = headerShape.safeParse(parsed(line.trim())).data?.version;
  if (version === undefined) throw new Error(`${name} is not a tape.`);
  if (version !== VERSION) {
    throw new Error(`${name} is a tape of version ${version}, and this release reads version ${VERSION}.`);
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
