import type { Suspension } from "@vellumai/plugin-api";
import type { Answer, PendingCall, Resolution, SendItem, Timer, TurnOptions } from "../store/store.js";
import { textBlock } from "./blocks.js";
import type { Journal } from "./journal.js";
import { AS_NOTICE, noticeText } from "./notice.js";
import type { TurnProgress } from "./turn.js";

/** The answer that a call gets if nobody gives one in time. */
export function expiryOf(call: PendingCall): Timer[] {
  const { id, turnId, expiresAt: at } = call;
  const answer =
    "resolver" in call ? ({ outcome: "expired", by: null } as const) : no("nobody answered in time.");
  return at === undefined ? [] : [{ at, item: { kind: "answer", id, turnId, answer } }];
}

/**
 * Logs the answers in the inbox. A suspension's stays there until a run has used it, since nothing may be
 * logged of a result before `post-tool-use`.
 */
export function takeAnswers(journal: Journal): void {
  const { state } = journal;
  for (const item of journal.inbox) {
    if (item.kind !== "answer") continue;
    const { id, turnId, answer } = item;
    const pending = state.pendingCalls;
    if (pending.some((call) => call.id === id)) {
      const remaining = pending.filter((call) => "approver" in call).length - 1;
      journal.add(
        journal.idsFor(turnId),
        "outcome" in answer
          ? { type: "suspension_resolved", suspensionId: id, outcome: answer.outcome, by: answer.by }
          : { type: "approval_resolved", approvalId: id, ...answer, remaining },
      );
    }
    const isQueued = journal.inbox.some((other) => other.kind === "send" && other.turnId === turnId);
    if ("approve" in answer || !(state.turn?.id === turnId || isQueued)) journal.consume(item);
  }
}

/**
 * Stops a turn's waiting: approvals are declined, and suspensions postponed or cancelled. This goes through
 * the store like any other answer, so that one given at the same moment wins or loses cleanly.
 */
export async function stopWaiting(journal: Journal, isCancelled: boolean): Promise<void> {
  const { pendingCalls, turn } = journal.state;
  const { store } = journal;
  const why = isCancelled ? "the turn was cancelled." : "the user sent a new message instead.";
  const resolution: Resolution = { outcome: isCancelled ? "cancelled" : "postponed", by: null };
  for (const call of pendingCalls) {
    if ("approver" in call) await store.approvals.answer(call.id, no(why));
    else {
      const later = isCancelled ? undefined : lateTurn((turn as TurnProgress).options, call);
      await store.suspensions.answer(call.id, resolution, later);
    }
  }
  await journal.checkInbox();
  takeAnswers(journal);
}

/** The turn that a postponed suspension's answer will start. */
function lateTurn(options: TurnOptions, resumes: Suspension): SendItem {
  const { id, call } = resumes;
  const text = `The ${call.name} call that was waiting has ended. It is repeated next, with its result.`;
  const message = { content: [textBlock(noticeText(text))], options: { ...options, ...AS_NOTICE, resumes } };
  return { kind: "send", id: `turn:${id}`, turnId: id, isNotice: true, ...message };
}

function no(message: string): Answer {
  return { approve: false, by: null, remember: false, message };
}
