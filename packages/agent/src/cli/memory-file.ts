import { createReadStream } from "node:fs";
import { extname } from "node:path";
import type { ImportItem } from "@vellumai/plugin-memory";
import * as z from "zod/mini";
import { checked, parseJson } from "./checked-json.js";
import { readText } from "./read-text.js";
import { UsageError } from "./status.js";

const MAX_BYTES = 256 << 20;
/** In 1973. A smaller number is surely seconds. */
const EARLIEST_MS = 1e11;
const BAD_DATE = "expected an ISO 8601 date, such as 2025-03-31, or epoch milliseconds";

/** Databases write a space for the `T`, and `date` writes an offset with no colon. */
const time = z.pipe(
  z.string().check(z.overwrite((text) => text.replace(" ", "T").replace(/([+-]\d\d)(\d\d)$/, "$1:$2"))),
  z.iso.datetime({ offset: true, local: true }),
);
const date = z.union([z.int().check(z.gte(EARLIEST_MS, BAD_DATE)), z.iso.date(), time], BAD_DATE);

/** Other keys are refused, since a misspelled date would otherwise become today's. */
const item = z.strictObject({
  text: z.string(),
  speaker: z.nullish(z.string()),
  at: z.nullish(date),
  conversationId: z.nullish(z.string()),
  // What `memory list --json` and `memory search --json` also print.
  id: z.optional(z.unknown()),
  score: z.optional(z.unknown()),
});

const FORMATS: Readonly<Record<string, (text: string, file: string) => ImportItem[]>> = {
  ".json": fromJson,
  ".jsonl": fromJsonLines,
  ".ndjson": fromJsonLines,
  ".txt": (text) => fromParts(text.split("\n")),
  ".md": (text) => fromParts(text.split(/\n\s*\n|\n(?=[-*+] |\d+\. )/)),
};

/** Checks the whole file first, so that a bad one imports nothing. */
export async function readMemoryFile(file: string): Promise<ImportItem[]> {
  const parse = FORMATS[extname(file).toLowerCase()];
  if (!parse) {
    throw new UsageError(`Cannot import ${file}: its name must end in ${Object.keys(FORMATS).join(", ")}.`);
  }
  const text = await readText(createReadStream(file), file, MAX_BYTES);
  return parse(text.replace(/\r\n?/g, "\n"), file);
}

function fromJson(text: string, file: string): ImportItem[] {
  const values = checked(z.array(z.unknown()), parseJson(text, file), file);
  return values.map((value, index) => toItem(value, `${file}, item ${index + 1}`));
}

function fromJsonLines(text: string, file: string): ImportItem[] {
  return text.split("\n").flatMap((line, index) => {
    const value = parseJson(line, file, index + 1);
    return value === undefined ? [] : [toItem(value, `${file}, line ${index + 1}`)];
  });
}

function fromParts(parts: readonly string[]): ImportItem[] {
  return parts.map((part) => ({ text: part.trim() })).filter(({ text }) => text !== "");
}

function toItem(value: unknown, where: string): ImportItem {
  if (typeof value === "string") return { text: value };
  const { text, speaker, at, conversationId } = checked(item, value, where);
  return {
    text,
    speaker: speaker || undefined,
    at: at ?? undefined,
    conversationId: conversationId || undefined,
  };
}
