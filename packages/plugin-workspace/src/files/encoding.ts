import { constants } from "node:fs";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** How many of a file's first bytes decide whether it is text. */
export const HEAD_BYTES = 8192;

/** The largest file that is held in memory whole, to be searched or changed. */
export const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** Neither follows a link nor waits on a pipe that took a file's place after it was checked. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** UTF-16 if a byte-order mark says so, null for a binary file, and otherwise UTF-8. */
export function encodingOf(bytes: Buffer): Encoding | null {
  const start = bytes.toString("latin1", 0, 5);
  if (start.startsWith("\xff\xfe\0\0") || start === "%PDF-") return null;
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  return bytes.subarray(0, HEAD_BYTES).includes(0) ? null : "utf-8";
}

/** Says why a file is not treated as text. */
export function notText(name: string): string {
  return `${name} is binary, or text in UTF-32 or in UTF-16 without a byte-order mark`;
}

/** True if lines end in a carriage return alone. Elsewhere, a lone one is an ordinary character. */
export function hasCrLineEnds(text: string): boolean {
  return !text.includes("\n") && text.slice(0, -1).includes("\r");
}

/** Turns a text's line ends into line feeds. */
export function withLineFeeds(text: string): string {
  return text.replaceAll(hasCrLineEnds(text) ? "\r" : "\r\n", "\n");
}
