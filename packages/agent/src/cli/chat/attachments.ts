import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, relative, sep } from "node:path";
import type { ContentBlock } from "@vellumai/plugin-api";
import { DEFAULT_LIMITS } from "@vellumai/runtime";
import { note, plural } from "../terminal/output.js";

const MENTION = /(?<=^|\s)@(?:"([^"]+)"|(\S+))/g;

/** The entry, with each file that it names as `@path` attached. */
export async function withAttachments(
  entry: string,
  confirm: (question: string) => Promise<boolean>,
): Promise<string | ContentBlock[]> {
  const files = new Map<string, ContentBlock>();
  for (const [, quoted, bare = ""] of entry.matchAll(MENTION)) {
    const file = await find(quoted ? [quoted] : [bare, bare.replace(/[.,;:!?)'"]+$/, "")]);
    if (!file) {
      if (quoted || /\w[./]\w/.test(bare)) note(`(there is no file ${quoted ?? bare}, so it goes as text)`);
      continue;
    }
    const { name, path, size } = file;
    if (files.has(path)) continue;
    if (size > DEFAULT_LIMITS.maxPromptBytes)
      throw new Error(`${name} is too large to attach. Nothing was sent.`);
    if (isDelicate(path) && !(await confirm(`Send ${path} to the model? [y/N] `))) continue;
    const data = (await readFile(path)).toString("base64");
    // Providers tell text, images and PDFs apart by their bytes.
    files.set(path, {
      type: "file",
      source: { type: "base64", media_type: "application/octet-stream", data, filename: name },
    });
    note(`(attached ${name}, ${plural(size, "byte")})`);
  }
  return files.size > 0 ? [{ type: "text", text: entry }, ...files.values()] : entry;
}

async function find(
  names: readonly string[],
): Promise<{ name: string; path: string; size: number } | undefined> {
  for (const name of names) {
    const path = await realpath(name.replace(/^~(?=[/\\])/, homedir)).catch(() => null);
    const stats = path ? await stat(path) : null;
    if (path && stats?.isFile()) return { name, path, size: stats.size };
  }
  return undefined;
}

/** A mention may have come in pasted text, so what is outside the directory, hidden or a key is asked about. */
function isDelicate(path: string): boolean {
  const within = relative(process.cwd(), path);
  return (
    isAbsolute(within) || within.split(sep).some((part) => part.startsWith(".")) || /\.(pem|key)$/i.test(path)
  );
}
