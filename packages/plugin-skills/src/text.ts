import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** A regular file's text, in UTF-8 or what its byte-order mark says, with line feeds. Throws with the cause. */
export function readText(file: string, maxBytes: number): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error("It is not a regular file.");
  if (stats.size > maxBytes) throw new Error(`It has ${stats.size} bytes, and the limit is ${maxBytes}.`);
  const bytes = readFileSync(file);
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {}
  throw new Error("It is not text in UTF-8, or in UTF-16 with a byte-order mark.");
}

/** The first `max` UTF-16 units, or one fewer where that would split a character. */
export function startOf(text: string, max: number): string {
  return text.slice(0, (text.codePointAt(max - 1) ?? 0) > 0xffff ? max - 1 : max);
}
