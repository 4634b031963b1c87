import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import * as z from "zod/mini";
import { type Change, planEdit, planWrite } from "../files/change.js";
import { locate } from "../files/confine.js";
import { withLineFeeds } from "../files/encoding.js";

/** The cost of the shortest diff grows with the square of this. */
const MAX_CHANGED_LINES = 1000;

// An approval that an earlier release stored, or a caller of `previewChange`, may have any input.
const writeInput = z.object({ path: z.string(), content: z.string() });
const editInput = z.object({
  path: z.string(),
  old_text: z.string(),
  new_text: z.string(),
  replace_all: z.optional(z.boolean()),
});

export async function preview(
  tool: "write_file" | "edit_file",
  given: unknown,
  workingDir: string,
): Promise<string | null> {
  try {
    const input = (tool === "write_file" ? writeInput : editInput).parse(given);
    const place = await locate({ workingDir, exclude: [] }, input.path);
    const change = await ("content" in input ? planWrite(input, place) : planEdit(input, place));
    return unifiedDiff(place.stats ? `a/${place.name}` : "/dev/null", `b/${place.name}`, change);
  } catch {
    return null;
  }
}

function unifiedDiff(oldFileName: string, newFileName: string, change: Change): string {
  const [before, after] = [withLineFeeds(change.before.text), withLineFeeds(change.after.text)];
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const hunks = structuredPatch("", "", before, after, "", "", options)?.hunks ?? [wholeFile(before, after)];
  const patch = { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks };
  return formatPatch(patch, FILE_HEADERS_ONLY);
}

/** Removes every line and adds every line. */
function wholeFile(before: string, after: string): StructuredPatchHunk {
  const [removed, added] = [side("-", before), side("+", after)];
  const lines = removed.lines.concat(added.lines);
  return { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines };
}

function side(sign: string, text: string): { count: number; lines: string[] } {
  const lines = text.split("\n").map((line) => sign + line);
  if (lines.at(-1) === sign) return { count: lines.length - 1, lines: lines.slice(0, -1) };
  return { count: lines.length, lines: [...lines, "\\ No newline at end of file"] };
}
