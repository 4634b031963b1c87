import type { Journal } from "../log/journal.js";
import type { ConversationState } from "../log/state.js";
import type { RunMode } from "../run/run.js";
import type { InboxItem, PendingCall, SendItem, TurnOptions } from "../store/store.js";

export interface RunAction {
  readonly type: "run";
  readonly turnId: string;
  readonly options: TurnOptions;
  readonly mode: RunMode;
  /** The message that opens the turn. Without one, the open turn goes on. */
  readonly send?: SendItem;
  /** Set if the pending calls are to be declined, postponed or cancelled first. */
  readonly stopsWaiting?: true;
}

/** `blocked`: an answer is needed first. */
export type Action = RunAction | { readonly type: "idle" | "blocked" };

/**
 * What a conversation does next. An interrupted turn goes on if `resumes`; otherwise it is left alone, or
 * closed to make way for a user's message.
 */
export function nextAction(state: ConversationState, inbox: readonly InboxItem[], resumes: boolean): Action {
  const { turn } = state;
  const send = inbox.find((item) => item.kind === "send");
  if (!turn) {
    if (!send) return { type: "idle" };
    return { type: "run", turnId: send.turnId, options: send.options, mode: "normal", send };
  }

  const goOn = { type: "run", turnId: turn.id, options: turn.options, mode: "normal" } as const;
  const isCancelled = inbox.some((item) => item.kind === "cancel" && item.turnId === turn.id);
  if (!state.isWaiting) {
    const isAnswered = inbox.some((item) => item.kind === "answer" && item.turnId === turn.id);
    if (isCancelled || resumes || isAnswered) return goOn;
    if (!send) return { type: "idle" };
    const isFromUser = inbox.some((item) => item.kind === "send" && item.options.messageKind !== "notice");
    return isFromUser && turn.options.messageKind !== "notice" ? { ...goOn, mode: "abandoned" } : goOn;
  }

  const pending = state.pendingCalls;
  const unanswered = pending.filter(({ id }) => !inbox.some((item) => item.id === id));
  if (unanswered.length === 0) return goOn;
  if (isCancelled) return { ...goOn, stopsWaiting: true };
  if (isSuperseded(unanswered, inbox)) return { ...goOn, mode: "superseded", stopsWaiting: true };
  // A suspension's answer is used at once. A reply's approvals are used together.
  const isUsable = (call: PendingCall): boolean =>
    !unanswered.includes(call) && ("resolver" in call || unanswered.every((other) => "resolver" in other));
  return pending.some(isUsable) ? goOn : { type: "blocked" };
}

/** Whether a run is due that will do more than end a cancelled turn. */
export function needsSlot({ state, inbox }: Journal, resumes: boolean): boolean {
  const action = nextAction(state, inbox, resumes);
  return (
    action.type === "run" && !inbox.some(({ kind, turnId }) => kind === "cancel" && turnId === action.turnId)
  );
}

/** Whether a queued message ends the wait for these calls. The user cannot decline for a named person. */
export function isSuperseded(pending: readonly PendingCall[], inbox: readonly InboxItem[]): boolean {
  const isOwn = pending.every(
    (call) => "resolver" in call || [null, call.userId, "operator"].includes(call.approver),
  );
  return isOwn && inbox.some((item) => item.kind === "send" && item.options.whenPending === "decline");
}
