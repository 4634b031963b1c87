import { diffArrays, structuredPatch } from "diff";
import { createElement, type ReactNode, useMemo } from "react";
import type { FieldChange } from "../../src/recorder.js";
import { clip, count, toLines } from "../format.js";

const MAX_LINES = 2000;
const MAX_CHANGE_LENGTH = 20_000;
/** How much of a line is shown on each side of a change in it. */
const CONTEXT_LENGTH = 120;

/** Part of a line, and whether it differs from the line that it replaced or that replaced it. */
type Piece = readonly [text: string, isChanged: boolean];

export function Diff({ change }: { change: FieldChange }): ReactNode {
  const lines = useMemo(() => diffOf(change), [change]);
  return (
    <figure>
      <figcaption>
        {change.field}
        {change.skipped > 0 && <span className="muted"> after {count(change.skipped)} unchanged</span>}
      </figcaption>
      <Patch lines={lines.slice(0, MAX_LINES)} shorten={shorten} />
      {lines.length > MAX_LINES && <p className="muted">{count(lines.length - MAX_LINES)} more lines</p>}
    </figure>
  );
}

interface PatchProps {
  lines: readonly string[];
  /** Without it, nothing is left out. */
  shorten?(...piece: Piece): string;
}

/** The lines of a unified diff, with the changed words marked. */
export function Patch({ lines, shorten = (text) => text }: PatchProps): ReactNode {
  const text = lines.join("\n");
  const rows = useMemo(() => piecesOf(text.split("\n")), [text]);
  const drawn = rows.map(({ element, pieces }) =>
    createElement(
      element,
      null,
      ...pieces.map(([part, isChanged]) => {
        const shown = shorten(part, isChanged);
        return isChanged && pieces.length > 1 ? createElement("mark", null, shown) : shown;
      }),
    ),
  );
  return createElement("pre", { className: "diff" }, ...drawn);
}

function shorten(text: string, isChanged: boolean): string {
  if (isChanged) return clip(text, MAX_CHANGE_LENGTH);
  if (text.length < 4 * CONTEXT_LENGTH) return text;
  const omitted = count(text.length - 2 * CONTEXT_LENGTH);
  return `${text.slice(0, CONTEXT_LENGTH)} ⋯ ${omitted} unchanged characters ⋯ ${text.slice(-CONTEXT_LENGTH)}`.toWellFormed();
}

/** Compares each removed line with the added one in the same place after it. */
function piecesOf(lines: readonly string[]): { element: string; pieces: Piece[] }[] {
  const headerLength = Math.max(
    0,
    lines.slice(0, 5).findIndex((line) => line.startsWith("@@")),
  );
  const rows = lines.map((line, index) => {
    const element = index < headerLength ? "span" : ({ "+": "ins", "-": "del" }[line.charAt(0)] ?? "span");
    const isChanged = element !== "span";
    return { element, pieces: [[isChanged ? line.slice(1) : line.replace(/^ /, ""), isChanged]] as Piece[] };
  });
  const deadline = Date.now() + 1000;
  let removed: typeof rows = [];
  for (const [index, row] of rows.entries()) {
    if (row.element === "del" && rows[index - 1]?.element !== "del") removed = [];
    if (row.element === "del") removed.push(row);
    else if (row.element === "span") removed = [];
    const old = row.element === "ins" ? removed.shift() : undefined;
    if (!old) continue;
    const timeout = Math.min(200, deadline - Date.now());
    const words = diffArrays(wordsOf(old.pieces), wordsOf(row.pieces), { timeout });
    if (!words) continue;
    old.pieces = words.filter(({ added }) => !added).map((word) => [word.value.join(""), word.removed]);
    row.pieces = words.filter((word) => !word.removed).map((word) => [word.value.join(""), word.added]);
  }
  return rows;
}

/** A long run of letters counts as several words, so that a change within it is found too. */
function wordsOf(pieces: readonly Piece[]): string[] {
  return pieces.flatMap(([text]) => text.match(/[\p{L}\p{N}]{1,32}|./gsu) ?? []);
}

/** Each line starts with `+`, `-` or a space. */
function diffOf({ before, after }: FieldChange): string[] {
  const [old, next] = [toLines(before), toLines(after)];
  const patch = structuredPatch("", "", `${old}\n`, `${next}\n`, "", "", { context: 3, timeout: 500 });
  const marked = (mark: string, text: string): string[] => text.split("\n").map((line) => mark + line);
  // Texts that are too unlike to compare in time are shown whole.
  if (!patch) return [...marked("-", old), ...marked("+", next)];
  return patch.hunks.flatMap(({ lines }, index) => (index === 0 ? lines : [" ⋯", ...lines]));
}
