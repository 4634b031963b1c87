import { createHash } from "node:crypto";
import type {
  HookOperation,
  Message,
  Operation,
  OperationOutcome,
  RunOperation,
  RunSnapshot,
  RuntimeEvent,
  ToolReturn,
} from "@vellumai/plugin-api";
import type { TapeInput, TapeOutput, ToolWrites } from "./entries.js";
import { diff } from "./patch.js";
import { changeWithoutQuotes, withoutQuotes } from "./quotes.js";
import { edits } from "./steps.js";

/** A tape's entry, without its place. None has the text of a quote, since no deletion can reach a saved tape. */
export type Fact = TapeInput | TapeOutput;

const LIFECYCLE = /^(init|shutdown|conversation)/;

/** Whether a hook can run within a turn, and so in a replay. */
export function isTurnHook(hook: string): boolean {
  return !LIFECYCLE.test(hook);
}

/** Whether a tape needs what this plugin's tools store. A plugin that quotes keeps other conversations' text. */
export function isReplayable(plugin: string, { plugins }: RunSnapshot): boolean {
  const hooks = plugins.find(({ name }) => name === plugin)?.hooks ?? [];
  return hooks.some(isTurnHook) && !hooks.includes("restore-quotes");
}

/** Tells two histories of one conversation apart, at the cost of one message. */
export function fingerprintOf(history: readonly Message[]): string {
  const digest = createHash("sha256").update(JSON.stringify(history.at(-1) ?? null));
  return `${history.length} ${digest.digest("base64url").slice(0, 12)}`;
}

export function factOfStart(operation: Operation): Fact | undefined {
  if (operation.type === "run") return { type: "run", snapshot: withoutQuotes(operation.snapshot()) };
  if (operation.type !== "send") return undefined;
  const { userId, metadata, content, options } = operation;
  return { type: "send", at: Date.now(), userId, metadata, content, options };
}

export function factOfOutcome(
  operation: Operation,
  outcome: OperationOutcome,
  stored: readonly ToolWrites[] = [],
): Fact | undefined {
  const { status, error, output, content, model, stopReason, usage } = outcome;
  switch (operation.type) {
    case "send":
      return status === "ok"
        ? undefined
        : { type: "exit", reason: error?.code ?? "cancelled", detail: error?.message };
    case "run":
      return exit(operation, outcome);
    case "model": {
      const failure = { message: error?.message ?? "The call was cancelled.", kind: error?.kind };
      const ending = content ? { reply: { content, model, stopReason, usage } } : { error: failure };
      return {
        type: "model",
        callSite: operation.callSite,
        request: withoutQuotes(operation.originalRequest),
        ...ending,
      };
    }
    case "tool":
      return (
        output && {
          type: "tool",
          call: operation.call,
          output: outputWithoutQuote(output),
          ...(stored.length > 0 && { stored }),
        }
      );
    case "hook":
      return edit(operation, outcome);
    default:
      return undefined;
  }
}

function outputWithoutQuote(output: ToolReturn): ToolReturn {
  if ("spawn" in output || !output.quoteOf) return output;
  const { content } = withoutQuotes({ content: output.result.content, quoteOf: output.quoteOf });
  return { ...output, result: { ...output.result, content } };
}

function exit(run: RunOperation, { exitReason = "error", error, refusal }: OperationOutcome): Fact {
  const { systemPrompt, history } = run.snapshot();
  const detail = refusal ?? error?.reason;
  return {
    type: "exit",
    reason: exitReason,
    detail,
    systemPrompt,
    fingerprint: fingerprintOf(withoutQuotes(history)),
  };
}

function edit(
  { plugin, hook, toolUseId }: HookOperation,
  { status, changes = [] }: OperationOutcome,
): Fact | undefined {
  const patch = edits(changes)
    .map(changeWithoutQuotes)
    .flatMap(({ field, before, after }) => diff(before, after, [field]));
  if (status !== "error" && patch.length === 0) return undefined;
  return { type: "edit", plugin, hook, toolUseId, patch: status === "error" ? null : patch };
}

export function factOfEvent(event: RuntimeEvent): Fact | undefined {
  if (event.type === "approval_resolved") {
    const { approvalId, approve, remember, by, message, input } = event;
    const answer = { approve, remember, by: by ?? undefined, message: message ?? undefined, input };
    return { type: "answer", approvalId, answer };
  }
  if (event.type === "tool_call") {
    return { type: "verdict", call: event.call, verdict: event.willRun ? "runs" : "is not run" };
  }
  if (event.type === "approval_requested") {
    const { id, call, reason } = event.approval;
    return { type: "verdict", call, verdict: "waits for approval", approval: { id, reason } };
  }
  const isReply = event.type === "message" && event.message.role === "assistant";
  return isReply ? { type: "reply", content: event.message.content } : undefined;
}
