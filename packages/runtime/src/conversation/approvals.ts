import type { Approval } from "@vellumai/plugin-api";
import type { Answer, InboxItem, Store } from "../store/store.js";
import type { Session } from "./session.js";

/** Moves answers from the inbox to the log. */
export function takeAnswers(session: Session): void {
  const { journal } = session;
  for (const item of journal.inbox) {
    if (item.kind !== "answer") continue;
    journal.consume(item);
    const pending = journal.state.pendingApprovals;
    if (!pending.some(({ id }) => id === item.id)) continue;
    const resolution = { approvalId: item.id, ...item.answer, remaining: pending.length - 1 };
    journal.add(session.idsFor(item.turnId), { type: "approval_resolved", ...resolution });
  }
}

/** Declines through the store like any other answer, so that one given at the same moment wins or loses cleanly. */
export async function declinePending(store: Store, session: Session, message: string): Promise<void> {
  const answer: Answer = { approve: false, by: null, remember: false, message };
  for (const { id } of session.journal.state.pendingApprovals) await store.approvals.answer(id, answer);
  await session.journal.checkInbox();
  takeAnswers(session);
}

/** Whether a queued message declines these approvals. The user cannot decline for someone else. */
export function isSuperseded(pending: readonly Approval[], inbox: readonly InboxItem[]): boolean {
  const isOwn = pending.every(({ approver, userId }) => approver === null || approver === userId);
  return isOwn && inbox.some((item) => item.kind === "send" && item.options.whenPending === "decline");
}
