import type { ContentBlock, OperationOutcome, RunSnapshot, StoredEvent } from "@vellumai/plugin-api";
import { fromErrorData, toRunError } from "../errors/errors.js";
import { dispatch } from "../hooks/dispatch.js";
import { instrumented } from "../hooks/instrument.js";
import { type OpeningEntry, stamp } from "../log/entries.js";
import { createMessage } from "../log/message.js";
import type { RunEnd } from "../log/state.js";
import { closingEvents, type Exit, exitFor, logEnding } from "./ending.js";
import { loop } from "./loop.js";
import { isPromptWithdrawn, withdrawPrompt } from "./prompt.js";
import type { Run } from "./run.js";
import { snapshotOf } from "./snapshot.js";
import { closeRound } from "./tools/round.js";

/** The message that opens a turn. */
export interface Opening extends Pick<OpeningEntry, "fingerprint" | "replaces"> {
  readonly content: readonly ContentBlock[];
}

/**
 * Takes a run from `turn_started` to `turn-end`. Without an `opening`, it resumes the unfinished turn.
 * It rejects only if the start cannot be stored, and then no hook has fired.
 */
export async function performRun(run: Run, opening: Opening | undefined): Promise<RunEnd> {
  const { options, scope, pipeline } = run;
  const isResumed = !opening;
  if (opening)
    run.log({ type: "turn_opened", options, fingerprint: opening.fingerprint, replaces: opening.replaces });
  run.log({ type: "turn_started", isResumed, parentRunId: scope.parentRunId });
  if (opening) {
    const message = createMessage("user", opening.content);
    run.log({ type: "message", id: scope.turnId, message, isHidden: options.isHiddenPrompt });
  }
  await run.commit("start of the turn");

  const snapshot = (): RunSnapshot => snapshotOf(run);
  const operation = { type: "run", scope, callSite: options.callSite, isResumed, snapshot } as const;
  return instrumented(pipeline, operation, () => runToEnd(run, isResumed), describe);
}

async function runToEnd(run: Run, isResumed: boolean): Promise<RunEnd> {
  const { pipeline, signal } = run;
  const context = {
    isResumed,
    get workingDir(): string {
      return run.engine.workingDir(run.scope);
    },
  };
  // It fires even for a run that starts cancelled, and a cancellation only cuts it short.
  if (pipeline.has("turn-begin"))
    await dispatch(signal.aborted ? run.uncancelled() : run, "turn-begin", context).catch(() => {});
  let exit: Exit = { reason: "checkpoint_handoff" };
  if (run.mode !== "abandoned") exit = await loop(run).catch((thrown) => exitFor(run, thrown));
  const end = await finish(run, exit);
  if (pipeline.has("turn-end")) await dispatch(run.uncancelled(), "turn-end", context);
  return end;
}

/** Closes what the loop left open, tells `stop`, and stores the end. */
async function finish(run: Run, planned: Exit): Promise<RunEnd> {
  const { turn, pipeline, history } = run;
  let exit = planned;
  if (!exit.pending && run.state.round) await closeRound(run, "the turn was interrupted.");
  const isWithdrawn = isPromptWithdrawn(run, exit);
  if (isWithdrawn) withdrawPrompt(run);
  run.end(exit.reason);

  if (pipeline.has("stop") || turn.replaces) {
    await run.commit("end of the turn").catch((thrown) => {
      exit = exitFor(run, thrown);
    });
    const outcome = { exitReason: exit.reason, ...(exit.error && { error: toRunError(exit.error) }) };
    await dispatch(run.uncancelled(), "stop", { messages: history.messages, usage: run.usage, ...outcome });
  }
  const end = logEnding(run, exit, isWithdrawn);
  try {
    await run.commit("end of the turn");
    return end;
  } catch (thrown) {
    // The turn stays open in the store, and can be resumed. Listeners still hear the end.
    const events = closingEvents(exitFor(run, thrown), turn).map((event) => stamp(event, run.ids, 0));
    for (const event of events) run.engine.emit(event as StoredEvent);
    return events.at(-1) as RunEnd;
  }
}

function describe(end: RunEnd): OperationOutcome {
  const { exitReason, usage, refusal } = end;
  if (end.type === "turn_failed") {
    return { status: "error", error: toRunError(fromErrorData(end.error)), exitReason, usage };
  }
  return { status: exitReason.startsWith("aborted_") ? "cancelled" : "ok", exitReason, usage, refusal };
}
