import type { RunIds } from "@vellumai/plugin-api";
import type { AgentError } from "../errors/errors.js";
import { randomId } from "../history/ids.js";
import type { Journal } from "../history/journal.js";
import { closingEvents } from "../loop/ending.js";
import type { Run } from "../loop/run.js";
import type { InboxItem } from "../store/store.js";

/** One holding of a conversation's lease, which covers at most one run. */
export class Session {
  readonly journal: Journal;
  run: Run | null = null;

  constructor(journal: Journal) {
    this.journal = journal;
  }

  /** For entries that belong to no run. */
  idsFor(turnId: string): RunIds {
    return { conversationId: this.journal.conversation.id, turnId, runId: randomId() };
  }

  /** From now on, cancellations take effect as soon as they are seen. */
  attach(run: Run): void {
    this.run = run;
    this.journal.onInbox = () => this.applyCancellations();
    this.applyCancellations();
  }

  /** Cancels the run, withdraws queued turns, and drops cancellations that came too late. */
  applyCancellations(): void {
    const { journal, run } = this;
    for (const item of journal.inbox) {
      if (item.kind !== "cancel") continue;
      // It stays in the inbox until the turn has ended, so that a crash cannot lose it.
      if (item.turnId === (run?.exitReason === null ? run.ids.turnId : journal.state.turn?.id)) {
        run?.cancellation.cancel();
      } else {
        this.#withdraw(item);
      }
    }
  }

  /** The lease is gone: nothing more can be stored, so the run must end. */
  lose(error: AgentError): void {
    this.journal.failure ??= error;
    this.run?.cancellation.cancel();
  }

  #withdraw(cancel: InboxItem): void {
    const { journal, run } = this;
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
    const ids = this.idsFor(send.turnId);
    const reason = wasHandedTo ? "aborted_after_checkpoint" : "aborted_pre_call";
    for (const event of closingEvents({ reason }, null)) journal.add(ids, event);
    // Its caller need not wait for the run's next commit. A failure stays in the journal for the run to meet.
    if (run) queueMicrotask(() => journal.flush().catch(() => {}));
  }
}
