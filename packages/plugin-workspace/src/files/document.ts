import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { Refusal } from "../refusal.js";
import { type Place, requireFile } from "./confine.js";
import { type Encoding, encodingOf, MAX_FILE_BYTES, notText, READ_FLAGS } from "./encoding.js";

const BOM = "\ufeff";

/** A whole text file, decoded so that `toBytes` gives back exactly the bytes that were read. */
export interface Document {
  /** With its own line ends, and without its byte-order mark. */
  readonly text: string;
  /** `unknown` is any other encoding. Each of its bytes is then one character of `text`. */
  readonly encoding: Encoding | "unknown";
  readonly hasBom: boolean;
}

/** A file that does not exist yet is an empty UTF-8 document. */
export async function readDocument({ absolute, name, stats }: Place): Promise<Document> {
  if (!stats) return { text: "", encoding: "utf-8", hasBom: false };
  requireFile(name, stats);
  if (stats.size > MAX_FILE_BYTES) {
    throw new Refusal(
      `${name} has ${stats.size} bytes, and only files of up to ${MAX_FILE_BYTES} can be changed.`,
    );
  }
  const bytes = await readFile(absolute, { flag: READ_FLAGS });
  const encoding = encodingOf(bytes);
  if (!encoding) throw new Refusal(`${notText(name)}, so it was left as it is.`);
  if (encoding === "utf-8" && !isUtf8(bytes)) {
    return { text: bytes.toString("latin1"), encoding: "unknown", hasBom: false };
  }
  if (encoding !== "utf-8" && bytes.length % 2 === 1) {
    throw new Refusal(`${name} is UTF-16 but ends in half a character, so it was left as it is.`);
  }
  if (encoding === "utf-16be") bytes.swap16();
  const text = bytes.toString(encoding === "utf-8" ? "utf8" : "utf16le");
  const hasBom = text.startsWith(BOM);
  return { text: hasBom ? text.slice(1) : text, encoding, hasBom };
}

export function toBytes({ text, encoding, hasBom }: Document): Buffer {
  if (encoding === "unknown") return Buffer.from(text, "latin1");
  const marked = hasBom && !text.startsWith(BOM) ? BOM + text : text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const bytes = Buffer.from(marked, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Refuses text that the document's encoding cannot be trusted to hold. */
export function requireWritable(text: string, { encoding }: Document, name: string): void {
  if (!text.isWellFormed()) {
    throw new Refusal("The text has half of a surrogate pair, which no file can hold.");
  }
  if (encoding === "unknown" && /\P{ASCII}/u.test(text)) {
    throw new Refusal(
      `${name} is neither UTF-8 nor UTF-16, so only ASCII text can be matched or written in it. Convert it to UTF-8 first.`,
    );
  }
}
