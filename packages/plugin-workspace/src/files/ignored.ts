import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { encodingOf, READ_FLAGS, withLineFeeds } from "./encoding.js";

const ALWAYS_IGNORED = new Set([".git", ".hg", ".svn", "node_modules"]);
const MAX_IGNORE_FILE_BYTES = 1024 * 1024;
/** Each `**` multiplies the cost of a failed match, and these rules run on the main thread. */
const MAX_GLOBSTARS = 3;

/** The `.gitignore` files that govern a folder, nearest first. `prefix` is the folder that holds each. */
export type IgnoreFiles = readonly { readonly prefix: string; readonly rules: Ignore }[];

/** Adds the `.gitignore` of a folder, given as `""` or `"a/b/"`, if it has a readable one. */
export async function withIgnoreFile(outer: IgnoreFiles, root: string, prefix: string): Promise<IgnoreFiles> {
  const path = join(root, prefix, ".gitignore");
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > MAX_IGNORE_FILE_BYTES) return outer;
    const bytes = await readFile(path, { flag: READ_FLAGS });
    const text = new TextDecoder(encodingOf(bytes) ?? "utf-8").decode(bytes);
    const lines = withLineFeeds(text)
      .split("\n")
      .filter((line) => line.split("**").length - 1 <= MAX_GLOBSTARS);
    return [{ prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(lines) }, ...outer];
  } catch {
    return outer;
  }
}

/** The files of the folders above `prefix`. One that ignores that folder is dropped: it was asked for. */
export async function ignoreFilesAbove(root: string, prefix: string): Promise<IgnoreFiles> {
  let files: IgnoreFiles = [];
  for (let end = 0; end < prefix.length; end = prefix.indexOf("/", end) + 1) {
    files = await withIgnoreFile(files, root, prefix.slice(0, end));
  }
  return files.filter((file) => !file.rules.ignores(prefix.slice(file.prefix.length)));
}

/** `path` is from the root, and ends in a slash if it is a folder. */
export function isIgnored(files: IgnoreFiles, path: string, basename: string): boolean {
  if (ALWAYS_IGNORED.has(basename)) return true;
  for (const { prefix, rules } of files) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
