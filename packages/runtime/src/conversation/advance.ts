import type { Engine } from "../engine.js";
import { performRun } from "../loop/lifecycle.js";
import type { Run, RunMode } from "../loop/run.js";
import type { SendItem, TurnOptions } from "../store/store.js";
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
    turnId: string,
    options: TurnOptions,
    mode: RunMode,
    item?: SendItem,
  ): Promise<Progress> => {
    if (item) journal.consume(item);
    await runner.within(session, turnId, options, (run) => {
      run.mode = mode;
      return policy.launch(run, () => performRun(run, item?.content ?? null));
    });
    return "ran";
  };

  const { turn } = state;
  if (!turn) return send ? start(send.turnId, send.options, "normal", send) : rest(session, "idle");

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
  if (supersedes) return start(turn.id, turn.options, "superseded");
  if (wasWaiting || isCancelled || policy.resumes(turn.id)) return start(turn.id, turn.options, "normal");
  return send ? start(turn.id, turn.options, "abandoned") : rest(session, "idle");
}

async function rest({ journal }: Session, progress: Progress): Promise<Progress> {
  await journal.flush();
  return progress;
}
