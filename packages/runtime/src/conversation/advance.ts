import type { Engine } from "../engine.js";
import type { TurnProgress } from "../history/turn.js";
import { logEnding } from "../loop/ending.js";
import { performRun } from "../loop/lifecycle.js";
import { withdrawUnvettedPrompt } from "../loop/prompt.js";
import type { Run } from "../loop/run.js";
import type { SendItem } from "../store/store.js";
import { closeRound } from "../tools/results.js";
import { declinePending, isSuperseded, takeAnswers } from "./approvals.js";
import type { Runner } from "./runner.js";
import type { Session } from "./session.js";

export interface AdvancePolicy {
  /** Whether an interrupted turn is to be resumed. If not, a queued message closes it and takes over. */
  resumes(turnId: string): boolean;
  /** Makes the run, by calling `perform`. */
  launch(run: Run, perform: () => Promise<unknown>): Promise<unknown>;
}

/**
 * `ran`: a run took place. `idle`: there was nothing to do. `blocked`: a person's answer is needed first.
 */
export type Progress = "ran" | "idle" | "blocked";

/** Takes in the inbox and makes the conversation's next run, if one is due. */
export async function advance(
  engine: Engine,
  runner: Runner,
  session: Session,
  policy: AdvancePolicy,
): Promise<Progress> {
  const { journal } = session;
  const { state } = journal;
  const wasWaiting = state.isWaiting;
  takeAnswers(session);
  session.applyCancellations();
  const send = journal.inbox.find((item) => item.kind === "send");

  const start = async (
    id: string,
    options: TurnProgress["options"],
    item: SendItem | null,
    supersedes = false,
  ): Promise<Progress> => {
    if (item) journal.consume(item);
    await runner.within(session, id, options, (run) => {
      run.isSuperseded = supersedes;
      return policy.launch(run, () => performRun(run, item?.content ?? null));
    });
    return "ran";
  };

  const { turn } = state;
  if (turn) {
    const isCancelled = journal.inbox.some((item) => item.kind === "cancel" && item.turnId === turn.id);
    const supersedes = state.isWaiting && isSuperseded(state.pendingApprovals, journal.inbox);
    if (state.isWaiting && (isCancelled || supersedes)) {
      await declinePending(
        engine.store,
        session,
        isCancelled ? "the turn was cancelled." : "the user sent a new message instead.",
      );
    }
    if (state.isWaiting) return rest(session, "blocked");
    if (wasWaiting || isCancelled || policy.resumes(turn.id))
      return start(turn.id, turn.options, null, supersedes);
    if (send) abandon(engine, session, turn);
  }
  return send ? start(send.turnId, send.options, send) : rest(session, "idle");
}

async function rest({ journal }: Session, progress: Progress): Promise<Progress> {
  await journal.flush();
  return progress;
}

/** Closes a turn that a crash left open, without running any more of it. */
function abandon({ plugins }: Engine, session: Session, turn: TurnProgress): void {
  const { journal } = session;
  const ids = session.idsFor(turn.id);
  closeRound(journal.state.round, (entry) => journal.add(ids, entry), "the turn was interrupted.");
  withdrawUnvettedPrompt(journal, ids, plugins.current.pipeline);
  logEnding(journal, ids, { reason: "checkpoint_handoff" });
}
