import { stopWaiting, takeAnswers } from "../log/answers.js";
import type { Journal } from "../log/journal.js";
import { noticeOptions } from "../log/notice.js";
import { goBackTo } from "../log/rewind.js";
import { closingEvents } from "../run/ending.js";
import type { Opening } from "../run/lifecycle.js";
import type { Run } from "../run/run.js";
import type { InboxItem, Store } from "../store/store.js";
import { type Action, nextAction } from "./next-action.js";

export async function queuedTurnIds(store: Store, conversationId: string): Promise<string[]> {
  return (await store.inbox.list(conversationId)).flatMap(({ kind, turnId }) =>
    kind === "send" ? turnId : [],
  );
}

/** Takes the cancellations and answers. Gives what is to be done next, with the opening of a turn that is to begin. */
export async function takeInbox(
  store: Store,
  journal: Journal,
  resumes: boolean,
): Promise<Action & { opening?: Opening }> {
  takeCancellations(journal, null);
  const action = nextAction(journal.state, journal.inbox, resumes);
  takeAnswers(journal);
  if (action.type === "run" && action.stopsWaiting)
    await stopWaiting(store, journal, action.mode !== "superseded");
  if (action.type !== "run" || journal.state.isWaiting) {
    await journal.flush();
    return { type: action.type === "idle" ? "idle" : "blocked" };
  }
  const { send } = action;
  if (!send) return action;
  const options = send.isNotice
    ? await noticeOptions(store, journal.conversation.id, send.options)
    : send.options;
  const replaces = send.replaces ? await goBackTo(store, journal, send.replaces) : undefined;
  return { ...action, options, opening: { ...send, replaces } };
}

/** Cancels the run, withdraws queued turns, and drops cancellations that came too late. */
export function takeCancellations(journal: Journal, run: Run | null): void {
  const current = run?.isOver === false ? run.ids.turnId : journal.state.turn?.id;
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
  for (const event of closingEvents({ reason }, null)) journal.add(ids, event);
  // Its caller need not wait for the run's next commit. A failure stays in the journal for the run to meet.
  if (run) queueMicrotask(() => journal.flush().catch(() => {}));
}
