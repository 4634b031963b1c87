import { isUtf8 } from "node:buffer";
import { windows1252toString } from "@exodus/bytes/single-byte.js";
import { type Encoding, HEAD_BYTES, withLineFeeds } from "./encoding.js";

/** A file's text with line feeds and composed accents, as a model would type it. */
export interface Text {
  readonly content: string;
  /** True if some lines were not UTF-8, and were taken to be Windows-1252. */
  readonly isGuessed: boolean;
}

export const NO_TEXT: Text = { content: "", isGuessed: false };

export function searchable(bytes: Buffer, encoding: Encoding): Text {
  const isGuessed = encoding === "utf-8" && !isUtf8(bytes);
  const text = isGuessed ? lineByLine(bytes) : new TextDecoder(encoding).decode(bytes);
  return { content: withLineFeeds(text).normalize(), isGuessed };
}

/** One stray byte must not garble the accents of every other line. */
function lineByLine(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\x80-\xff][^\n]*/g, (rest) => {
    const line = Buffer.from(rest, "latin1");
    return isUtf8(line) ? line.toString() : windows1252toString(line);
  });
}

/** Whether a file that counts as binary would be text without its NUL bytes, as unmarked UTF-16 would. */
export function looksLikeText(head: Buffer): boolean {
  const rest = head.subarray(0, HEAD_BYTES).filter((byte) => byte !== 0);
  const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 27);
  return head.includes(0) && rest.length > 0 && !rest.some(isControl);
}
