import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Place } from "./confine.js";
import { type IgnoreFiles, ignoreFilesAbove, isIgnored, withIgnoreFile } from "./ignored.js";

const FOLDERS_AT_ONCE = 32;
const BATCH_SIZE = 1000;
/** A huge `.gitignore` makes each entry slow, so a batch also ends when it has taken this long. */
const BATCH_MS = 50;

export interface Entry {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly kind: "file" | "folder" | "link" | "special";
  /** Why its content is passed over; null if it is not. */
  readonly skipped: "ignored" | "unreadable" | null;
}

export interface WalkOptions {
  readonly depth: number;
  readonly includeIgnored: boolean;
  readonly signal: AbortSignal;
}

interface Folder {
  readonly prefix: string;
  readonly depth: number;
  readonly ignoreFiles: IgnoreFiles;
}

/** Everything under a folder, in batches: shallow entries first, then by name. No link is followed. */
export async function* walk(
  { root, name, isExcluded }: Place,
  options: WalkOptions,
): AsyncGenerator<Entry[]> {
  const prefix = name === "." ? "" : `${name}/`;
  const queue: Folder[] = [{ prefix, depth: 1, ignoreFiles: await ignoreFilesAbove(root, prefix) }];
  let batch: Entry[] = [];
  let batchEnds = performance.now() + BATCH_MS;
  while (queue.length > 0) {
    options.signal.throwIfAborted();
    const opened = await Promise.all(queue.splice(0, FOLDERS_AT_ONCE).map((folder) => open(root, folder)));
    for (const { prefix, depth, ignoreFiles, children } of opened) {
      if (!children) batch.push({ path: prefix.slice(0, -1) || ".", kind: "folder", skipped: "unreadable" });
      for (const child of children ?? []) {
        const [path, kind] = [prefix + child.name, kindOf(child)];
        if (isExcluded(`${root}/${path}`)) continue;
        const ignored =
          !options.includeIgnored &&
          isIgnored(ignoreFiles, kind === "folder" ? `${path}/` : path, child.name);
        if (kind === "folder" && !ignored && depth < options.depth) {
          queue.push({ prefix: `${path}/`, depth: depth + 1, ignoreFiles });
        }
        batch.push({ path, kind, skipped: ignored ? "ignored" : null });
        if (batch.length < BATCH_SIZE && performance.now() < batchEnds) continue;
        yield batch;
        batch = [];
        await setImmediate(undefined, { signal: options.signal });
        batchEnds = performance.now() + BATCH_MS;
      }
    }
  }
  yield batch;
}

async function open(root: string, folder: Folder): Promise<Folder & { children: Dirent[] | null }> {
  const children = await readdir(join(root, folder.prefix), { withFileTypes: true }).catch(() => null);
  children?.sort((a, b) => (a.name < b.name ? -1 : 1));
  if (!children?.some((child) => child.name === ".gitignore")) return { ...folder, children };
  return { ...folder, children, ignoreFiles: await withIgnoreFile(folder.ignoreFiles, root, folder.prefix) };
}

function kindOf(child: Dirent): Entry["kind"] {
  if (child.isFile()) return "file";
  if (child.isDirectory()) return "folder";
  return child.isSymbolicLink() ? "link" : "special";
}
