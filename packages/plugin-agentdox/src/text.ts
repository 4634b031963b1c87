import { createHash } from "node:crypto";

/** Elements in which agent harnesses wrap text that the user did not write, as a regex alternation. */
export const HARNESS_TAGS =
  "system-reminder|system-notice|system-directive|recap|chat|checkpoint-active-reminder|interrupted-thinking";

const WRAPPED = new RegExp(`<(${HARNESS_TAGS})(?:\\s[^<>]{0,200})?>.*?(</\\1>|$)`, "gis");
const STUB = /^(?:continue\W?|\[image[^\]]*\]|\(no (?:output|content)\))$/i;

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

/** The first `max` UTF-16 units, or one fewer where that would split a character. */
export function startOf(text: string, max: number): string {
  return text.slice(0, (text.codePointAt(max - 1) ?? 0) > 0xffff ? max - 1 : max);
}

/** What the user asked, on one line of at most `max` characters; empty if they asked nothing. */
export function askOf(prompt: string, max: number): string {
  const own = prompt
    .trimStart()
    .replace(WRAPPED, (element, _tag, closing, at) => (closing || at === 0 ? " " : element))
    .trimStart();
  const line = startOf(own, max * 100)
    .replace(/\s+/g, " ")
    .trim()
    .toWellFormed();
  if (STUB.test(line)) return "";
  return line.length > max ? `${startOf(line, max - 1)}…` : line;
}
