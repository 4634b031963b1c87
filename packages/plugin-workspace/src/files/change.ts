import { counted } from "../characters.js";
import { Refusal } from "../refusal.js";
import type { Place } from "./confine.js";
import { type Document, readDocument, requireWritable } from "./document.js";
import { hasCrLineEnds, MAX_FILE_BYTES, withLineFeeds } from "./encoding.js";

export interface WriteInput {
  path: string;
  content: string;
}

export interface EditInput {
  path: string;
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** What a call would do. The tools and the preview share it, so what is shown is what is done. */
export interface Change {
  readonly before: Document;
  readonly after: Document;
  /** Tells the model what was done. */
  readonly summary: string;
}

export async function planWrite({ path, content }: WriteInput, place: Place): Promise<Change> {
  if (path.endsWith("/")) throw new Refusal(`${path} names a folder. Give the path of a file.`);
  const before = await readDocument(place);
  requireWritable(content, before, place.name);
  requireRoom(content.length);
  const text = withLineEnds(content, usualLineEnd(before.text));
  const summary = `${place.stats ? "Replaced" : "Created"} ${place.name}.`;
  return { before, after: { ...before, text }, summary };
}

/** Matches whatever the line ends, and keeps every character outside the matches. */
export async function planEdit(input: EditInput, place: Place): Promise<Change> {
  const { name } = place;
  if (!place.stats) throw new Refusal(`${name} does not exist. Use write_file to create it.`);
  if (input.old_text === "") throw new Refusal("old_text is empty. Use write_file to replace a whole file.");
  const before = await readDocument(place);
  for (const text of [input.old_text, input.new_text]) requireWritable(text, before, name);

  const sought = withLineEnds(input.old_text, "\n");
  const plain = withLineFeeds(before.text);
  const starts = occurrences(plain, sought);
  if (starts[0] === undefined) {
    throw new Refusal(
      `old_text is not in ${name}. Copy it exactly, with its spaces and without line numbers.`,
    );
  }
  if (!input.replace_all && plain.includes(sought, starts[0] + 1)) {
    throw new Refusal(`old_text is in ${name} more than once. Add the lines around it, or set replace_all.`);
  }
  requireRoom(plain.length + starts.length * (input.new_text.length - sought.length));

  const replacement = withLineEnds(input.new_text, usualLineEnd(before.text));
  const original = offsetsIn(before.text);
  let [text, copied] = ["", 0];
  for (const start of starts) {
    // In Shift JIS, GBK and Big5, a byte that looks like ASCII may be the second half of a character.
    if (before.encoding === "unknown" && plain.charCodeAt(start - 1) > 0x7f && sought >= "0") {
      throw new Refusal(
        `old_text starts right after a byte of ${name} that is not UTF-8. Start it elsewhere.`,
      );
    }
    text += before.text.slice(copied, original(start)) + replacement;
    copied = original(start + sought.length);
  }
  text += before.text.slice(copied);
  return {
    before,
    after: { ...before, text },
    summary: `Made ${counted(starts.length, "replacement")} in ${name}.`,
  };
}

function requireRoom(chars: number): void {
  if (chars > MAX_FILE_BYTES) throw new Refusal(`The file would be larger than ${MAX_FILE_BYTES} bytes.`);
}

function occurrences(text: string, sought: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length)) starts.push(at);
  return starts;
}

/** The line end that most lines have; null if there is none to go by. */
function usualLineEnd(text: string): string | null {
  if (hasCrLineEnds(text)) return "\r";
  const lineFeeds = occurrences(text, "\n").length;
  if (lineFeeds === 0) return null;
  return occurrences(text, "\r\n").length * 2 > lineFeeds ? "\r\n" : "\n";
}

function withLineEnds(text: string, lineEnd: string | null): string {
  return lineEnd === null ? text : text.replace(/\r?\n/g, lineEnd);
}

/** Maps offsets in `withLineFeeds(text)`, asked for in rising order, to offsets in `text`. */
function offsetsIn(text: string): (offset: number) => number {
  let removed = 0;
  let next = text.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next - removed < offset; removed++) next = text.indexOf("\r\n", next + 2);
    return offset + removed;
  };
}
