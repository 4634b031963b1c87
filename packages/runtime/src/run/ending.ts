import type { AgentLoopExitReason, Json } from "@vellumai/plugin-api";
import { AgentError, kindOf, toAgentError, toErrorData } from "../errors/errors.js";
import type { NewEntry } from "../log/entries.js";
import { NONE } from "../log/plain.js";
import { eraseReplacement } from "../log/rewind.js";
import type { RunEnd } from "../log/state.js";
import type { TurnProgress } from "../log/turn.js";
import { NO_USAGE } from "../log/usage.js";
import type { PendingCall } from "../store/store.js";
import { Cancelled } from "../waiting/cancellation.js";
import { sentText } from "./prompt.js";
import type { Run } from "./run.js";

/** How the loop ended. */
export interface Exit {
  readonly reason: AgentLoopExitReason;
  readonly error?: AgentError;
  readonly pending?: readonly PendingCall[];
  readonly output?: Json;
  readonly refusal?: string;
}

export function exitFor(run: Run, thrown: unknown): Exit {
  if (run.journal.failure) return { reason: "error", error: run.journal.failure };
  if (thrown instanceof Cancelled) return { reason: run.cancelReason };
  // A hook that must not be skipped may have failed only because the limit refused its model call.
  const ofHook = Object(Object(thrown).cause).cause;
  const cause = AgentError.is(ofHook, "cost_limit_reached") ? ofHook : thrown;
  const error = toAgentError(cause, "internal", "The run failed unexpectedly");
  const { code } = error;
  if (code === "refused") return { reason: code, refusal: error.message };
  if (code === "aborted_by_hook" || code === "step_limit_reached" || code === "cost_limit_reached")
    return { reason: code, error };
  return { reason: kindOf(error) === "context_overflow" ? "context_too_large" : "error", error };
}

/** The closing events of a run, or of a queued turn that never had one. */
export function closingEvents(exit: Exit, turn?: TurnProgress): NewEntry[] {
  const { reason: exitReason, error, pending = NONE, output, refusal } = exit;
  const suspensions = Object.freeze(pending.filter((call) => "resolver" in call));
  const end = {
    exitReason,
    text: turn?.text ?? "",
    usage: turn?.usage ?? NO_USAGE,
    approvals: Object.freeze(pending.filter((call) => "approver" in call)),
    ...(suspensions.length > 0 && { suspensions }),
    ...(refusal !== undefined && { refusal }),
  };
  const last: NewEntry = error
    ? { type: "turn_failed", ...end, error: toErrorData(error) }
    : { type: "turn_completed", ...end, ...(output !== undefined && { output }) };
  return exitReason === "checkpoint_handoff" ? [last] : [{ type: "agent_loop_exit", exitReason }, last];
}

/**
 * Logs the end of a run for one commit: its pending calls, its closing events, and, if the turn is over, its
 * feed entry. So a turn is never seen to wait without being listed, or to end without being in the feed.
 */
export function logEnding(run: Run, exit: Exit, isWithdrawn: boolean): RunEnd {
  const { journal, ids, turn } = run;
  const { conversation, state } = journal;
  const userText = isWithdrawn ? "" : turn.userText;
  const sent = userText && sentText(run);
  const isRoot = conversation.parentId === null;
  for (const call of isRoot ? (exit.pending ?? NONE) : NONE)
    if (!state.round?.listed.has(call.id)) journal.addPending(ids, call);
  for (const event of closingEvents(exit, turn)) journal.add(ids, event);
  const end = state.lastEnd as RunEnd;
  // A root's failed turn may be resumed.
  if (!state.turn && !(isRoot && state.failedTurn))
    run.engine.outputSchemas.delete(run.engine.keyOf(isRoot ? turn.id : conversation.id));
  for (const item of journal.inbox) {
    const isUsed = item.kind === "answer" && !state.pendingCalls.some(({ id }) => id === item.id);
    if (item.turnId === turn.id && (isUsed || !state.turn)) journal.consume(item);
  }
  if (state.turn || !isRoot) return end;

  if (turn.replaces) {
    eraseReplacement(journal, turn.replaces);
    return end;
  }
  journal.publish({
    type: "turn",
    at: end.at,
    conversationId: conversation.id,
    turnId: turn.id,
    userId: conversation.userId,
    metadata: conversation.metadata,
    isHidden: turn.options.isHiddenPrompt,
    callSite: turn.options.callSite,
    userText,
    ...(sent !== userText && { sentText: sent }),
    assistantText: turn.allText,
    model: turn.model,
    profile: turn.profile,
    exitReason: exit.reason,
  });
  return end;
}
