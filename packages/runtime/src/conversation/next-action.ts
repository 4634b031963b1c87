import type { Approval } from "@vellumai/plugin-api";
import type { ConversationState } from "../log/state.js";
import type { RunMode } from "../run/run.js";
import type { InboxItem, SendItem, TurnOptions } from "../store/store.js";

export interface RunAction {
  readonly type: "run";
  readonly turnId: string;
  readonly options: TurnOptions;
  readonly mode: RunMode;
  /** The message that opens the turn. Without one, the open turn goes on. */
  readonly send?: SendItem;
  /** Why the pending approvals are declined first. */
  readonly declines?: string;
}

/** `blocked`: a person's answer is needed first. */
export type Action = RunAction | { readonly type: "idle" | "blocked" };

/**
 * What a conversation does next. An interrupted turn goes on if `resumes`; otherwise it is left alone, or
 * closed to make way for a queued message.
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
    if (isCancelled || resumes) return goOn;
    return send ? { ...goOn, mode: "abandoned" } : { type: "idle" };
  }

  const unanswered = state.pendingApprovals.filter(({ id }) => !inbox.some((item) => item.id === id));
  if (unanswered.length === 0) return goOn;
  if (isCancelled) return { ...goOn, declines: "the turn was cancelled." };
  if (!isSuperseded(unanswered, inbox)) return { type: "blocked" };
  return { ...goOn, mode: "superseded", declines: "the user sent a new message instead." };
}

/** Whether a queued message declines these approvals. The user cannot decline for a named person. */
export function isSuperseded(pending: readonly Approval[], inbox: readonly InboxItem[]): boolean {
  const isOwn = pending.every(({ approver, userId }) => [null, userId, "operator"].includes(approver));
  return isOwn && inbox.some((item) => item.kind === "send" && item.options.whenPending === "decline");
}
