import { createReadStream } from "node:fs";
import { extname } from "node:path";
import type { ImportItem } from "@vellumai/plugin-memory";
import { createScanner } from "jsonc-parser";
import * as z from "zod/mini";
import { checked, parseJson } from "./checked-json.js";
import { cutMarkdown, markdownReader } from "./memory-markdown.js";
import { streamText } from "./read-text.js";
import { UsageError } from "./status.js";

const MAX_BYTES = 256 << 20;
/** What memory takes of one item. */
const MAX_TEXT_LENGTH = 100_000;
/** Room for the longest text with every character escaped. */
const MAX_PART_LENGTH = 10 * MAX_TEXT_LENGTH;
const TOO_LONG = `a memory must be at most ${MAX_TEXT_LENGTH.toLocaleString("en")} characters`;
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

interface Format {
  /** Cuts text into parts that join to give it back. The last may be unfinished, and is cut again with what follows. */
  cut(text: string): string[];
  /** Undefined if the part holds no item. */
  read(part: string, file: string, line: number, isLast: boolean): unknown;
}

const lines = (text: string): string[] => text.split(/(?<=\n)/);
const plain: Format["read"] = (part) => part.trim() || undefined;
const jsonLines: Format = { cut: lines, read: parseJson };

const FORMATS: Readonly<Record<string, () => Format>> = {
  ".json": () => ({ cut: cutArray, read: readArrayPart }),
  ".jsonl": () => jsonLines,
  ".ndjson": () => jsonLines,
  ".txt": () => ({ cut: lines, read: plain }),
  ".md": () => ({ cut: cutMarkdown, read: markdownReader() }),
};

/** Streams a file's items, holding only a few at a time. It throws at the first that is bad. */
export async function* readMemoryFile(file: string): AsyncGenerator<ImportItem> {
  const format = FORMATS[extname(file).toLowerCase()];
  if (!format) {
    throw new UsageError(`Cannot import ${file}: its name must end in ${Object.keys(FORMATS).join(", ")}.`);
  }
  const { cut, read } = format();
  let line = 1;
  function* itemsIn(parts: readonly string[], isLast: boolean): Generator<ImportItem> {
    for (const part of parts) {
      const value = read(part, file, line, isLast);
      const where = `${file}, line ${line + countBreaks(/^[\s,[]*/.exec(part)?.[0] ?? "")}`;
      const found = value === undefined ? undefined : toItem(value, where);
      if (found && found.text.length > MAX_TEXT_LENGTH) throw new UsageError(`${where}: ${TOO_LONG}.`);
      if (found) yield found;
      line += countBreaks(part);
    }
  }

  let rest = "";
  for await (const piece of streamText(createReadStream(file), file, MAX_BYTES)) {
    // A carriage return at the very end may be half of a line break.
    const parts = cut((rest + piece).replace(/\r\n|\r(?!$)/g, "\n"));
    rest = parts.pop() ?? "";
    yield* itemsIn(parts, false);
    if (rest.length > MAX_PART_LENGTH) throw new UsageError(`${file}, line ${line}: ${TOO_LONG}.`);
  }
  yield* itemsIn([rest], true);
}

function countBreaks(text: string): number {
  return text.split("\n").length - 1;
}

/** Cuts before each comma of the outer array, so the text starts with that array's `[` or one of those commas. */
function cutArray(text: string): string[] {
  const scanner = createScanner(text, true);
  const starts = [0];
  let depth = text.startsWith(",") ? 1 : 0;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const token = text[offset];
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "," && depth === 1 && offset > 0) starts.push(offset);
  }
  return starts.map((start, i) => text.slice(start, starts[i + 1]));
}

function readArrayPart(part: string, file: string, line: number, isLast: boolean): unknown {
  const json = part.replace(/^,/, "[") + (isLast ? "" : "]");
  return checked(z.array(z.unknown()), parseJson(json, file, line), file)[0];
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
