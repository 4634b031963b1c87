import { stopWaiting, takeAnswers } from "../log/answers.js";
import type { Journal } from "../log/journal.js";
import { noticeOptions } from "../log/notice.js";
import { goBackTo } from "../log/rewind.js";
import type { ConversationState } from "../log/state.js";
import { closingEvents } from "../run/ending.js";
import type { Opening } from "../run/lifecycle.js";
import type { Run, RunMode } from "../run/run.js";
import type { InboxItem, PendingCall, SendItem, Store, TurnOptions } from "../store/store.js";

interface RunAction {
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
function nextAction(state: ConversationState, inbox: readonly InboxItem[], resumes: boolean): Action {
  const { turn } = state;
  const send = inbox.find((item) => item.kind === "send");
  if (!turn) {
    if (!send) return { type: "idle" };
    return { type: "run", turnId: send.turnId, options: send.options, mode: "normal", send };
  }

  const goOn = { type: "run", turnId: turn.id, options: turn.options, mode: "normal" } as const;
  const isCancelled = has(inbox, "cancel", turn.id);
  if (!state.isWaiting) {
    if (isCancelled || resumes || has(inbox, "answer", turn.id)) return goOn;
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
  return action.type === "run" && !has(inbox, "cancel", action.turnId);
}

/** Whether a queued message ends the wait for these calls. The user cannot decline for a named person. */
export function isSuperseded(pending: readonly PendingCall[], inbox: readonly InboxItem[]): boolean {
  const isOwn = pending.every(
    (call) => "resolver" in call || [null, call.userId, "operator"].includes(call.approver),
  );
  return isOwn && inbox.some((item) => item.kind === "send" && item.options.whenPending === "decline");
}

export async function queuedTurnIds(store: Store, conversationId: string): Promise<string[]> {
  const inbox = await store.inbox.list(conversationId);
  return inbox.flatMap(({ kind, turnId }) => (kind === "send" ? turnId : []));
}

function has(inbox: readonly InboxItem[], kind: InboxItem["kind"], turnId: string): boolean {
  return inbox.some((item) => item.kind === kind && item.turnId === turnId);
}

/** Takes the cancellations and answers. Gives what is to be done next, with the opening of a turn that is to begin. */
export async function takeInbox(journal: Journal, resumes: boolean): Promise<Action & { opening?: Opening }> {
  takeCancellations(journal, null);
  const action = nextAction(journal.state, journal.inbox, resumes);
  takeAnswers(journal);
  if (action.type === "run" && action.stopsWaiting) await stopWaiting(journal, action.mode !== "superseded");
  if (action.type !== "run" || journal.state.isWaiting) {
    await journal.flush();
    return { type: action.type === "idle" ? "idle" : "blocked" };
  }
  const { send } = action;
  if (!send) return action;
  const { store, conversation } = journal;
  const options = send.isNotice ? await noticeOptions(store, conversation.id, send.options) : send.options;
  const replaces = send.replaces ? await goBackTo(journal, send.replaces) : undefined;
  return { ...action, options, opening: { ...send, replaces } };
}

/** Cancels the run, withdraws queued turns, and drops cancellations that came too late. */
export function takeCancellations(journal: Journal, run: Run | null): void {
  const current = run?.exitReason === null ? run.ids.turnId : journal.state.turn?.id;
  for (const item of journal.inbox) {
    if (item.kind !== "cancel") continue;
    // It stays in the inbox until the turn has ended, so that a crash cannot lose it.
    if (item.turnId === current) run?.abort();
    else withdraw(journal, run, item);
  }
}

function withdraw(journal: Journal, run: Run | null, cancel: InboxItem): void {
  const sends = journal.inbox.filter(({ kind }) => kind === "send");
  const send = sends.find(({ turnId }) => turnId === cancel.turnId);
  const isIdle = !run && !journal.state.turn;
  const lastExit = isIdle ? journal.state.lastEnd?.exitReason : run?.exitReason;
  const wasHandedTo = send === sends[0] && lastExit === "checkpoint_handoff";
  // With nothing ahead of it, the turn begins, and is cancelled like any other.
  if (send && send === sends[0] && isIdle && !wasHandedTo) return;

  journal.consume(cancel);
  if (!send) return;
  journal.consume(send);
  const ids = journal.idsFor(send.turnId);
  const reason = wasHandedTo ? "aborted_after_checkpoint" : "aborted_pre_call";
  for (const event of closingEvents({ reason })) journal.add(ids, event);
  // Its caller need not wait for the run's next commit. A failure stays in the journal for the run to meet.
  if (run) queueMicrotask(() => journal.flush().catch(() => {}));
}
