import { AgentError } from "../errors/errors.js";
import { isCutOff, isPaused } from "../log/turn.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { isNearlyFull, makeRoom } from "./compaction/recovery.js";
import type { Exit } from "./ending.js";
import { submitPrompt } from "./prompt.js";
import { restoreQuotes } from "./quotes.js";
import type { Run } from "./run.js";
import { type Counts, callModel, type Next } from "./step.js";
import { runRound } from "./tools/round.js";
import { acceptAnswer } from "./typed-answer.js";

/**
 * The agent loop. It starts wherever the log left off, so a first run and a resumed one are the same code.
 * Cancellations and failures leave it by a throw.
 */
export async function loop(run: Run): Promise<Exit> {
  const { state, turn, limits } = run;
  await run.load();
  const resumedRound = state.round;
  // Results of an open round may be quotes too, and the history cannot be edited until it is closed.
  if (!resumedRound) await restoreQuotes(run);
  if (!turn.isSubmitted) {
    throwIfCancelled(run.signal);
    if (isNearlyFull(run)) await makeRoom(run, "turn_start");
    await submitPrompt(run);
  }

  const counts: Counts = { steps: 0, continues: 0, overflowStep: 0, refusedAnswers: 0 };
  for (let next = nextFromLog(run); ; ) {
    if (next === "model") {
      run.prepareRequest();
      next = await limits.admit(run, () => callModel(run, counts));
    } else if (next === "answer") {
      if (isCutOff(turn.stopReason)) return { reason: "max_tokens_reached" };
      if (!run.options.outputSchema) return { reason: "no_tool_calls" };
      const exit = await acceptAnswer(run, counts);
      if (exit) return exit;
      next = "model";
    } else {
      const { round } = state;
      const pending = round ? await runRound(run, round) : [];
      if (pending.some((call) => "approver" in call)) return { reason: "awaiting_approval", pending };
      if (pending.length > 0) return { reason: "suspended", pending };
      if (turn.yields) return { reason: "yield_to_user" };
      if (isHandoffDue(run)) return { reason: "checkpoint_handoff" };

      run.prepareRequest();
      if (round && round === resumedRound) await restoreQuotes(run);
      if (isNearlyFull(run) && !(await limits.admit(run, () => makeRoom(run, "mid_turn"))))
        return overBudget();
      next = "model";
    }
    if (next === "model") await run.commit("reply");
  }
}

function nextFromLog({ state, turn, history }: Run): Next {
  if (state.round || turn.yields) return "tools";
  if (!turn.isAnswered || isPaused(turn.stopReason)) return "model";
  if (history.last?.role === "assistant") return "answer";
  return history.last?.content[0]?.type === "tool_result" ? "tools" : "model";
}

function isHandoffDue({ root, journal }: Run): boolean {
  // A subagent, whose root's round is still open, gets to report a result that was waited for.
  const mustReport = (): boolean =>
    [...(root.state.round?.listed.values() ?? [])].some(({ answer }) => answer === "result");
  return (
    (root.mode === "superseded" && !mustReport()) ||
    journal.inbox.some((item) => item.kind === "send" && item.options.whenBusy === "handoff")
  );
}

function overBudget(): Exit {
  const message =
    "The conversation does not fit the context window even after compaction. " +
    "Use a profile with a larger maxInputTokens, fewer tools or a shorter prompt.";
  return { reason: "budget_yield_unrecovered", error: new AgentError("context_too_large", message) };
}
