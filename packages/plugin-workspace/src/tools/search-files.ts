import { close, lstat, open, read } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { wholeCut } from "../characters.js";
import { encodingOf, HEAD_BYTES, MAX_FILE_BYTES, READ_FLAGS } from "../files/encoding.js";
import type { LineMatch } from "../files/matcher.js";
import { looksLikeText, NO_TEXT, searchable, type Text } from "../files/searchable.js";
import { printable, type Selection, type Survey, survey } from "../files/survey.js";
import { Refusal } from "../refusal.js";
import type { Job } from "./definitions.js";

export interface SearchInput extends Selection {
  pattern: string;
  literal?: boolean;
  ignore_case?: boolean;
}

const FILES_AT_ONCE = 32;
const SMALL_FILE_BYTES = 512 * 1024;
const EXCERPT_CHARS = 300;

// Plain descriptors, because a file handle costs more than reading a small file does.
const fs = { open: promisify(open), lstat: promisify(lstat), read: promisify(read), close: promisify(close) };

export function run(input: SearchInput, job: Job): Promise<string> {
  const regex = compile(input);
  const isAscii = !/\P{ASCII}|\\[pPux]/u.test(input.pattern);
  return survey(input, job, async function* (entries, state) {
    const paths = entries.filter(({ kind, skipped }) => kind === "file" && !skipped).map(({ path }) => path);
    for await (const [group, texts] of inGroups(paths, state)) {
      for (const [index, { isGuessed }] of isAscii ? [] : texts.entries()) {
        if (isGuessed)
          state.note(
            `${printable(group[index] ?? "")} is not UTF-8, and was searched as Windows-1252 (Latin-1).`,
          );
      }
      const contents = texts.map(({ content }) => content);
      for (const match of await state.matcher.lines(regex, contents, state.wanted())) {
        yield `${printable(group[match.text] ?? "")}:${match.line}:${excerpt(contents[match.text] ?? "", match)}`;
      }
      if (state.wanted() <= 0) return;
    }
  });
}

/** Small files many at a time, read while the group before is matched. Large ones alone, to bound memory. */
async function* inGroups(paths: string[], state: Survey): AsyncGenerator<[paths: string[], texts: Text[]]> {
  const readGroup = (): Promise<(Text | null)[]> =>
    Promise.all(paths.slice(0, FILES_AT_ONCE).map((path) => readText(path, SMALL_FILE_BYTES, state)));
  for (let next = readGroup(); paths.length > 0; ) {
    const [group, texts] = [paths.splice(0, FILES_AT_ONCE), await next];
    next = readGroup();
    if (texts.every((text) => text !== null)) {
      yield [group, texts];
      continue;
    }
    for (const [index, path] of group.entries()) {
      const text = texts[index] ?? (await readText(path, MAX_FILE_BYTES, state));
      if (text !== null) yield [[path], [text]];
      else state.note(`${printable(path)} was not searched: it has more than ${MAX_FILE_BYTES} bytes.`);
    }
  }
}

function compile({ pattern, literal, ignore_case }: SearchInput): RegExp {
  const source = (literal ? pattern.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") : pattern).normalize();
  // Unicode mode is needed for `\p{…}`, but refuses harmless escapes such as `\"`.
  const flags = (ignore_case ? "i" : "") + (/\\[pPu]\{/.test(source) ? "u" : "");
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new Refusal(`${(error as Error).message}. Use JavaScript's syntax, or set literal.`);
  }
}

/** Empty for a binary or unreadable file, and null for text of more than `maxBytes`. */
async function readText(
  path: string,
  maxBytes: number,
  { root, isExcluded, note }: Survey,
): Promise<Text | null> {
  try {
    const absolute = join(root, path);
    const stats = await fs.lstat(absolute);
    if (isExcluded(absolute, stats)) return NO_TEXT;
    const { size } = stats;
    const file = await fs.open(absolute, READ_FLAGS);
    try {
      const first = async (length: number): Promise<Buffer> => {
        const { buffer, bytesRead } = await fs.read(file, Buffer.allocUnsafe(length), 0, length, 0);
        return buffer.subarray(0, bytesRead);
      };
      const head = await first(Math.min(size, 8 * HEAD_BYTES));
      const encoding = encodingOf(head);
      if (!encoding) {
        if (looksLikeText(head))
          note(`${printable(path)} was not searched: it has NUL bytes, as UTF-32 or unmarked UTF-16 does.`);
        return NO_TEXT;
      }
      if (size > maxBytes) return null;
      return searchable(size > head.length ? await first(size) : head, encoding);
    } finally {
      await fs.close(file);
    }
  } catch {
    note("Some files could not be read.");
    return NO_TEXT;
  }
}

/** The line, or the part of a long one around the match, with the column that `read_file` can start from. */
function excerpt(text: string, { start, at, end }: LineMatch): string {
  if (end - start <= EXCERPT_CHARS) return text.slice(start, end);
  const from = wholeCut(text, Math.max(start, at - EXCERPT_CHARS / 3));
  const to = wholeCut(text, Math.min(end, from + EXCERPT_CHARS));
  return `[from column ${from - start + 1}] ${text.slice(from, to)}${to < end ? "…" : ""}`;
}
