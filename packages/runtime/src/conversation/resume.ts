import type { Turn } from "../api/turn.js";
import { reopenFailedTurn } from "../log/rewind.js";
import { type Awaited, beginTurn } from "./handle.js";
import { checkId } from "./queries.js";
import { closedError, held, refusal, refuseSubagent } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";

/** Continues the conversation's unfinished turn, or else its last one if that failed. */
export function resume(scheduler: Scheduler, conversationId: string, signal?: AbortSignal): Turn {
  return beginTurn(scheduler, async (handle) => {
    checkId("conversation id", conversationId);
    const conversation = scheduler.conversation(conversationId);
    const leased = conversation.withLease(async (journal) => {
      refuseSubagent(journal.conversation);
      const { state, inbox } = journal;
      const awaited = (turnId: string): Awaited => ({ conversationId, turnId, signal, after: state.lastSeq });
      if (state.failedTurn && inbox.length === 0) {
        const turnId = state.failedTurn.id;
        await reopenFailedTurn(journal, turnId);
        return { outcome: "reopened", awaited: awaited(turnId) } as const;
      }
      const outcome = await conversation.runNext(true, (turnId) => handle.listen(awaited(turnId)));
      // Someone may give the last answer at this very moment, and then this caller follows that run.
      if (outcome === "blocked") handle.listen(awaited(state.turn?.id as string));
      return { outcome, isMore: journal.inbox.length > 0 };
    });

    const result = held(conversationId, await leased);
    if (result.outcome === "reopened") {
      await handle.schedule(result.awaited);
    } else if (result.outcome === "idle") {
      const predicate = "has no unfinished turn, and its last one did not fail.";
      throw refusal("nothing_to_resume", conversationId, predicate);
    } else if (result.outcome === "blocked") {
      scheduler.wake(conversationId);
      await handle.settleAsWaiting();
    } else if (result.isMore) {
      await scheduler.announce(conversationId);
    }
  });
}

/** For a cluster's workers: resumes the conversation's interrupted turn, and runs all that is queued. */
export async function work(scheduler: Scheduler, conversationId: string): Promise<void> {
  scheduler.shared.isResuming = true;
  for (;;) {
    if (!scheduler.isOpen) throw closedError();
    const conversation = scheduler.conversation(conversationId);
    const result = await conversation.withLease(async (journal) => {
      refuseSubagent(journal.conversation);
      for (let isMore = true; isMore && journal.isSound; ) {
        if (!scheduler.isOpen) throw closedError();
        isMore = (await conversation.runNext(true)) === "run" && journal.inbox.length > 0;
        if (journal.failure) throw journal.failure;
      }
      return journal;
    });
    if (result === "missing") return;
    const { isReleased, isSound, inbox } = held(conversationId, result);
    if (isReleased) return;
    // Whoever stored something since the last commit found the lease taken, and has left the work to us.
    const now = await scheduler.engine.store.inbox.list(conversationId);
    if (isSound && now.at(-1)?.id === inbox.at(-1)?.id) return;
  }
}
