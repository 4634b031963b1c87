import type { AgentLoopExitReason } from "@vellumai/plugin-api";
import type { Turn, TurnResult } from "@vellumai/runtime";
import type { Invocation } from "./invocation.js";
import { Status } from "./status.js";
import { note, printJson, reportError, showRefusal, warn } from "./terminal/output.js";
import { plainReplyView, type ReplyView } from "./terminal/reply-view.js";
import { describeSuspension, describeUsage, turnView } from "./terminal/turn-view.js";
import { explainWaiting } from "./waiting-calls.js";

const UNFINISHED: Partial<Record<AgentLoopExitReason, string>> = {
  max_tokens_reached: "The reply was cut off by the model's output limit.",
  checkpoint_handoff: "Another message took over this conversation.",
  cost_limit_reached: "The turn was stopped at limits.maxTurnCostUsd.",
};

/** Shows a run as it goes: as JSON, or with its replies in `view`. */
export async function followTurn(
  turn: Turn,
  view: ReplyView | "json" = plainReplyView(),
): Promise<TurnResult> {
  const replies = view === "json" ? undefined : view;
  const show = replies ? turnView(replies) : printJson;
  for await (const event of turn) show(event);
  replies?.pause?.();

  const result = await turn.result;
  const { exitReason, text, error, refusal } = result;
  const isOver = !isWaiting(result);
  if (refusal !== undefined) showRefusal(refusal);
  else if (isCancelled(result)) note("(cancelled)");
  else if (error) reportError(error);
  else if (isOver) replies?.finish?.(text);
  if (UNFINISHED[exitReason] && !error) warn(UNFINISHED[exitReason]);
  const usage = replies && isOver && describeUsage(result.usage);
  if (usage) note(usage);
  for (const suspension of result.suspensions) note(describeSuspension(suspension));
  if ((error as { kind?: string } | undefined)?.kind === "auth") {
    note("A vendor's key goes only to that vendor. For another address, name its key with --api-key-env.");
  }
  return result;
}

/** Follows a run to its end, says how to answer what it waits for, and gives the exit status. */
export async function finishTurn(turn: Turn, invocation: Invocation): Promise<number> {
  const { flags, lifetime } = invocation;
  const result = await followTurn(turn, flags.json ? "json" : undefined);
  await explainWaiting(result, invocation);
  return lifetime.signal.aborted ? lifetime.stopped : statusAfter(result);
}

export function statusAfter(result: TurnResult): number {
  if (isWaiting(result)) return Status.waiting;
  const isUnanswered = result.error || isCancelled(result) || result.exitReason === "refused";
  return isUnanswered || UNFINISHED[result.exitReason] ? Status.failed : Status.ok;
}

function isWaiting({ exitReason }: TurnResult): boolean {
  return exitReason === "awaiting_approval" || exitReason === "suspended";
}

function isCancelled({ exitReason }: TurnResult): boolean {
  return exitReason.startsWith("aborted_") && exitReason !== "aborted_by_hook";
}
