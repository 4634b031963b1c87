import { open } from "node:fs/promises";
import { join } from "node:path";
import { wholeCut } from "../characters.js";
import { encodingOf, HEAD_BYTES, MAX_FILE_BYTES, READ_FLAGS, withLineFeeds } from "../files/encoding.js";
import type { LineMatch } from "../files/matcher.js";
import { printable, type Selection, type Survey, survey } from "../files/survey.js";
import { Refusal } from "../refusal.js";
import type { Job } from "./definitions.js";

export interface SearchInput extends Selection {
  pattern: string;
  literal?: boolean;
  ignore_case?: boolean;
}

const FILES_AT_ONCE = 16;
const EXCERPT_CHARS = 300;

export function run(input: SearchInput, job: Job): Promise<string> {
  const regex = compile(input);
  return survey(input, job, async function* (entries, state) {
    const paths = entries.filter(({ kind, skipped }) => kind === "file" && !skipped).map(({ path }) => path);
    while (paths.length > 0 && state.wanted() > 0) {
      const group = paths.splice(0, FILES_AT_ONCE);
      const texts = await Promise.all(group.map((path) => readText(path, state)));
      for (const match of await state.matcher.lines(regex, texts, state.wanted())) {
        yield `${printable(group[match.text] ?? "")}:${match.line}:${excerpt(texts[match.text] ?? "", match)}`;
      }
    }
  });
}

function compile({ pattern, literal, ignore_case }: SearchInput): RegExp {
  const source = literal ? pattern.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") : pattern;
  // Unicode mode is needed for `\p{…}`, but refuses harmless escapes such as `\"`.
  const flags = (ignore_case ? "i" : "") + (/\\[pPu]\{/.test(source) ? "u" : "");
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new Refusal(`${(error as Error).message}. Use JavaScript's syntax, or set literal.`);
  }
}

/** Empty for a file that cannot be searched. */
async function readText(path: string, { root, note }: Survey): Promise<string> {
  try {
    const file = await open(join(root, path), READ_FLAGS);
    try {
      const { size } = await file.stat();
      const read = async (length: number): Promise<Buffer> => {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, 0);
        return buffer.subarray(0, bytesRead);
      };
      const head = await read(Math.min(size, 8 * HEAD_BYTES));
      const encoding = encodingOf(head);
      if (!encoding) return "";
      if (size <= MAX_FILE_BYTES) {
        return withLineFeeds(new TextDecoder(encoding).decode(size > head.length ? await read(size) : head));
      }
      note(`${printable(path)} was not searched: it has more than ${MAX_FILE_BYTES} bytes.`);
    } finally {
      await file.close();
    }
  } catch {
    note("Some files could not be read.");
  }
  return "";
}

/** The line, or the part of a long one around the match, with the column that `read_file` can start from. */
function excerpt(text: string, { start, at, end }: LineMatch): string {
  if (end - start <= EXCERPT_CHARS) return text.slice(start, end);
  const from = wholeCut(text, Math.max(start, at - EXCERPT_CHARS / 3));
  const to = wholeCut(text, Math.min(end, from + EXCERPT_CHARS));
  return `[from column ${from - start + 1}] ${text.slice(from, to)}${to < end ? "…" : ""}`;
}
