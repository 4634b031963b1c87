import type { HookName, Message, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import type { Journal } from "../log/journal.js";
import { isValid } from "../log/list.js";
import { repair } from "../log/repair.js";
import type { Edit } from "./dispatch.js";

/** Where a chain's edits of a message list go. */
export interface EditTarget {
  readonly ids: RunIds;
  readonly emit: (event: RuntimeEvent) => void;
}

/** Gives the last of these edits, mended if need be, and names the plugin after which the list stayed broken. */
export function repairEdits({ ids, emit }: EditTarget, edits: readonly Edit[]): readonly Message[] {
  const { messages, problems } = repair(edits.at(-1)?.after as readonly Message[]);
  if (problems.length > 0) {
    const { plugin } =
      edits.findLast(({ before }) => isValid(before as readonly Message[])) ?? (edits[0] as Edit);
    emit(Object.freeze({ type: "history_repaired", ...ids, plugin, problems }));
  }
  return messages;
}

/** Makes a chain's edits of `field` the model history, each logged under its plugin. */
export function adoptEdits(
  target: EditTarget & { readonly journal: Journal },
  hook: HookName,
  field: string,
  allEdits: readonly Edit[],
): void {
  const edits = editsOf(field, allEdits);
  const last = edits.at(-1);
  if (!last) return;
  for (const { plugin, after } of edits) {
    target.journal.edit(target.ids, after as readonly Message[], plugin, hook);
  }
  const mended = repairEdits(target, edits);
  if (mended !== last.after) target.journal.edit(target.ids, mended, last.plugin, hook);
}

export function editsOf(field: string, edits: readonly Edit[]): readonly Edit[] {
  return edits.length === 0 ? edits : edits.filter((edit) => edit.field === field);
}
