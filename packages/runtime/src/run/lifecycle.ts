import type { ContentBlock, OperationOutcome, RunSnapshot } from "@vellumai/plugin-api";
import { fromErrorData, toRunError } from "../errors/errors.js";
import { dispatch } from "../hooks/dispatch.js";
import { instrumented } from "../hooks/instrument.js";
import { stamp } from "../log/journal.js";
import { createMessage } from "../log/message.js";
import type { RunEnd } from "../log/state.js";
import type { TurnProgress } from "../log/turn.js";
import { closingEvents, logEnding } from "./ending.js";
import { type Exit, exitFor } from "./exit.js";
import { loop } from "./loop.js";
import { isPromptWithdrawn, withdrawPrompt } from "./prompt.js";
import type { Run } from "./run.js";
import { snapshotOf } from "./snapshot.js";
import { closeRound } from "./tools/round.js";

/**
 * Takes a run from `turn_started` to `turn-end`. `prompt` opens a new turn; null resumes the open one.
 * It rejects only if the start cannot be stored, and then no hook has fired.
 */
export async function performRun(run: Run, prompt: readonly ContentBlock[] | null): Promise<RunEnd> {
  const { options, scope } = run;
  const isResumed = prompt === null;
  if (prompt) run.log({ type: "turn_opened", options });
  run.log({ type: "turn_started", isResumed, parentRunId: scope.parentRunId });
  if (prompt) {
    run.log({
      type: "message",
      id: scope.turnId,
      message: createMessage("user", prompt),
      isHidden: options.isHiddenPrompt,
    });
  }
  await run.journal.flush();

  if (run.pipeline.instruments.length === 0) return bracket(run, isResumed);
  const snapshot = (): RunSnapshot => snapshotOf(run);
  const operation = { type: "run", scope, callSite: options.callSite, isResumed, snapshot } as const;
  return instrumented(run.pipeline, operation, () => bracket(run, isResumed), describe);
}

async function bracket(run: Run, isResumed: boolean): Promise<RunEnd> {
  const { scope, pipeline, journal, turn } = run;
  const context = { conversationId: scope.conversationId, scope, isResumed };
  let exit: Exit;
  try {
    if (pipeline.has("turn-begin")) await begin(run, context);
    exit = run.mode === "abandoned" ? { reason: "checkpoint_handoff" } : await loop(run);
  } catch (thrown) {
    exit = exitFor(run, thrown);
  }
  if (exit.reason !== "awaiting_approval") closeRound(run, "the turn was interrupted.");
  const isWithdrawn = isPromptWithdrawn(run, exit);
  if (isWithdrawn) withdrawPrompt(run);
  run.exitReason = exit.reason;

  if (pipeline.has("stop")) exit = await stop(run, exit);
  let end = logEnding(run, exit, isWithdrawn ? "" : turn.userText);
  try {
    await journal.flush();
  } catch (thrown) {
    end = announceUnstored(run, exitFor(run, thrown), turn);
  }
  if (pipeline.has("turn-end")) await dispatch(run.uncancelled(), "turn-end", context);
  return end;
}

/** `turn-begin` fires even for a run that starts cancelled, and a cancellation only cuts it short. */
async function begin(run: Run, context: Parameters<typeof dispatch<"turn-begin">>[2]): Promise<void> {
  await dispatch(run.signal.aborted ? run.uncancelled() : run, "turn-begin", context).catch(() => {});
}

async function stop(run: Run, planned: Exit): Promise<Exit> {
  const exit = await run.journal.flush().then(
    () => planned,
    (thrown) => exitFor(run, thrown),
  );
  await dispatch(run.uncancelled(), "stop", {
    conversationId: run.scope.conversationId,
    scope: run.scope,
    messages: run.history.messages,
    exitReason: exit.reason,
    usage: run.usage,
    ...(exit.error && { error: toRunError(exit.error) }),
  });
  return exit;
}

/** The store has failed, so the turn stays open there and can be resumed. Listeners still hear the end. */
function announceUnstored(run: Run, exit: Exit, turn: TurnProgress): RunEnd {
  const events = closingEvents(exit, turn).map((event) => stamp(event, run.ids, 0) as RunEnd);
  for (const event of events) run.emit(event);
  return events.at(-1) as RunEnd;
}

function describe(end: RunEnd): OperationOutcome {
  const { exitReason, usage, refusal } = end;
  if (end.type === "turn_failed") {
    return { status: "error", error: toRunError(fromErrorData(end.error)), exitReason, usage };
  }
  return { status: exitReason.startsWith("aborted_") ? "cancelled" : "ok", exitReason, usage, refusal };
}
