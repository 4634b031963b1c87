import type {
  HookChange,
  HookOperation,
  ModelOperation,
  OperationOutcome,
  RuntimeEvent,
  ToolDecision,
  ToolOperation,
} from "@vellumai/plugin-api";
import { commonEnds } from "./patch.js";
import type { FieldChange, HookStep, Step, StepDetail, StepKind } from "./trace.js";

export type Work = HookOperation | ModelOperation | ToolOperation;

/** Every field is picked by name, here and below, so that no text reaches the store unnoticed. */
export function stepOfWork(work: Work): StepKind {
  switch (work.type) {
    case "hook":
      return { type: "hook", plugin: work.plugin, hook: work.hook, toolUseId: work.toolUseId };
    case "model": {
      const { model, profile, callSite, attempt } = work;
      return { type: "model", model, profile, callSite, attempt };
    }
    case "tool":
      return { type: "tool", name: work.call.name, toolUseId: work.call.id };
  }
}

const STREAMING_HOOKS: ReadonlySet<string> = new Set(["model-text", "tool-output"]);

/** The step that this work adds to: a hook that gets a stream is one step for each reply or call. */
export function earlierPiece(steps: readonly Step[], work: Work): (Step & HookStep) | undefined {
  if (work.type !== "hook" || !STREAMING_HOOKS.has(work.hook)) return undefined;
  const isSame = (step: Step): boolean =>
    step.type === "hook" &&
    step.plugin === work.plugin &&
    step.hook === work.hook &&
    step.toolUseId === work.toolUseId;
  const found = steps.findLast((step) => step.type === "model" || isSame(step));
  return found?.type === "hook" ? found : undefined;
}

export function stepOfEvent(event: RuntimeEvent): StepKind | undefined {
  switch (event.type) {
    case "hook_event":
      return { type: "broadcast", plugin: event.owner.id, hook: event.hookName };
    case "history_repaired":
      return { type: event.type, plugin: event.plugin, problems: event.problems };
    case "prefix_changed":
      return { type: event.type, plugin: event.plugin, cause: event.cause, tokensLost: event.tokensLost };
    case "compacted": {
      const { type, step, tokensBefore, tokensAfter } = event;
      return { type, how: step, tokensBefore, tokensAfter };
    }
    case "request_adapted":
      return { type: event.type, profile: event.profile, changes: event.changes };
    case "compaction_failed":
    case "reply_discarded":
      return { type: event.type };
    default:
      return undefined;
  }
}

export function settle(
  step: Step,
  { status, error, changes = [], usage, stopReason }: OperationOutcome,
): void {
  // One piece of a stream that failed is not hidden by those after it.
  if (step.status !== "error") step.status = status;
  if (error) step.errorCode = error.kind ?? error.code;
  if (step.type === "model") Object.assign(step, { usage, stopReason });
  if (step.type !== "hook") return;

  const fields = edits(changes).map(({ field }) => field);
  if (fields.length > 0) step.changed = [...new Set([...(step.changed ?? []), ...fields])];
  if (step.hook === "pre-tool-use" && status === "ok") {
    const verdict = changes.find(({ field }) => field === "decision")?.after as ToolDecision | undefined;
    step.decision = verdict?.type ?? "approve";
  }
}

/** A tool's error is left out: its result, as hooks settled it, is in the transcript. */
export function detailOfOutcome(
  work: Work,
  { changes, error, thrown }: OperationOutcome,
): StepDetail | undefined {
  if (edits(changes).length > 0) return { changes: edits(changes).map(trim) };
  return error && work.type !== "tool" ? { error: thrown ?? error.message } : undefined;
}

export function detailOfEvent(event: RuntimeEvent): StepDetail | undefined {
  if (event.type === "hook_event") return { broadcast: event.detail };
  return event.type === "compaction_failed" || event.type === "request_adapted"
    ? { error: event.error.message }
    : undefined;
}

/** Holding text back for a moment changes nothing. */
export function edits(changes: readonly HookChange[] = []): HookChange[] {
  return changes.filter(({ field }) => field !== "hold");
}

/** An edit to a long history costs only the part that differs, with one item before it for context. */
function trim({ field, before, after }: HookChange): FieldChange {
  if (!Array.isArray(before) || !Array.isArray(after)) return { field, before, after, skipped: 0 };
  const [start, end] = commonEnds(before, after);
  const skipped = Math.max(0, start - 1);
  const middle = (list: unknown[]): unknown[] => list.slice(skipped, list.length - end);
  return { field, before: middle(before), after: middle(after), skipped };
}
