import { structuredPatch } from "diff";
import { createElement, type ReactNode, useMemo } from "react";
import type { FieldChange } from "../../src/recorder/trace.js";
import { clip, count, toLines } from "../format.js";

const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 20_000;
const ELEMENTS: Record<string, string> = { "+": "ins", "-": "del" };

export function Diff({ change }: { change: FieldChange }): ReactNode {
  const lines = useMemo(() => diffOf(change), [change]);
  const drawn = lines
    .slice(0, MAX_LINES)
    .map((line) =>
      createElement(ELEMENTS[line.charAt(0)] ?? "span", null, clip(line.slice(1), MAX_LINE_LENGTH)),
    );
  return (
    <figure>
      <figcaption>
        {change.field}
        {change.skipped > 0 && <span className="muted"> after {count(change.skipped)} unchanged</span>}
      </figcaption>
      {createElement("pre", { className: "diff" }, ...drawn)}
      {lines.length > MAX_LINES && <p className="muted">{count(lines.length - MAX_LINES)} more lines</p>}
    </figure>
  );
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
