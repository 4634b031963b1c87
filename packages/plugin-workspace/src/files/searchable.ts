import { isUtf8 } from "node:buffer";
import { windows1252toString } from "@exodus/bytes/single-byte.js";
import { type Encoding, withLineFeeds } from "./encoding.js";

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

/** Whether a file that counts as binary starts like text of two or four bytes a character. */
export function looksWide(head: Buffer): boolean {
  return /^(?:\xff\xfe\0\0|\0\0\xfe\xff|\0?(?:[\t\n\r -~]\0){7})/.test(head.toString("latin1", 0, 16));
}
