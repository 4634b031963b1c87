import { stat } from "node:fs/promises";
import memory, { type Memory, type MemoryOptions, type MemoryPlugin } from "@vellumai/plugin-memory";
import type { Invocation } from "../invocation.js";
import { openRecords } from "../records.js";
import { UsageError } from "../status.js";
import { localTime, note, plural, print, printList } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { localUser } from "../workspace/workspace.js";

type Listing = Invocation<{ limit: number }>;

const PROGRESS_EVERY_MS = 500;

export async function search(invocation: Listing, words: readonly string[]): Promise<void> {
  const { limit, json } = invocation.flags;
  const found = await (await open(invocation)).search(localUser(), words.join(" "), { limit });
  printList(found, { json, empty: "No memory matches." }, toRow);
}

export async function list(invocation: Listing): Promise<void> {
  const { limit, json } = invocation.flags;
  const found = await (await open(invocation)).list(localUser(), { limit: limit + 1 });
  printList(found.slice(0, limit), { json, empty: "There are no memories." }, toRow);
  if (found.length > limit) note("(there are more; raise --limit)");
}

export async function forget(invocation: Invocation, given: readonly string[]): Promise<void> {
  const ids = [...new Set(given)];
  const count = await (await open(invocation)).forget(localUser(), ids);
  print(`Forgot ${plural(count, "memory", "memories")}.`);
  if (count < ids.length) throw new Error(`${plural(ids.length - count, "id")} named no memory of yours.`);
}

export { importFile as import };

async function importFile(invocation: Invocation, file: string): Promise<void> {
  const { readMemoryFile } = await import("../memory-file.js");
  const { signal } = invocation.lifetime;
  // The file is read twice, so that a bad one imports nothing and a large one is never held whole.
  const kind = await stat(file).catch(() => undefined);
  if (kind && !kind.isFile()) throw new UsageError(`Cannot import ${file}: it is not a regular file.`);
  let total = 0;
  for await (const _ of readMemoryFile(file)) {
    signal.throwIfAborted();
    total++;
  }
  let shownAt = performance.now();
  const plugin = await open(invocation);
  const { imported, skipped, unembedded } = await plugin.import(localUser(), readMemoryFile(file), {
    onProgress({ imported, skipped, unembedded }) {
      const isDue = signal.aborted || performance.now() - shownAt > PROGRESS_EVERY_MS;
      if (!isDue) return;
      shownAt = performance.now();
      note(unembedded === undefined ? `${imported + skipped} of ${total}` : `${unembedded} left to embed`);
      signal.throwIfAborted();
    },
  });
  const rest = skipped > 0 ? `, and skipped ${skipped} that were blank, known or forgotten` : "";
  print(`Imported ${plural(imported, "memory", "memories")}${rest}.`);
  if (unembedded)
    throw new Error(
      `The embedder failed, so ${unembedded} can be found only by their words. Import again to retry.`,
    );
}

/** Works even while the plugin is turned off, since what it stored is still there. */
async function open(invocation: Invocation): Promise<MemoryPlugin> {
  const setting = invocation.workspace.config.defaults?.memory;
  const plugin = memory(typeof setting === "object" ? (setting as MemoryOptions) : {});
  await openRecords(invocation, [plugin]);
  return plugin;
}

function toRow({ id, at, speaker, text }: Memory): string[] {
  return [id, localTime(at), excerpt(speaker, 20), excerpt(text, 200)];
}
