import type { HookName } from "@vellumai/plugin-api";
import { AgentError } from "../errors/errors.js";
import type { Journal } from "../log/journal.js";
import { logEnding } from "../run/ending.js";
import { withdrawPrompt } from "../run/prompt.js";
import type { Run } from "../run/run.js";
import { closeRound } from "../run/tools/round.js";

const MAX_CRASHES = 3;
/** The most crashed turns that run at once. The semaphore counts through all its slots, so this stays small. */
export const CRASH_SLOTS = 1_000;

/** Called on taking over a lease that was never released. A turn that has not run since is not counted again. */
export async function countCrash(journal: Journal): Promise<void> {
  const { turn, status, lastSeq } = journal.state;
  if (!turn || status !== "running" || turn.crashSeq === lastSeq || journal.conversation.parentId !== null)
    return;
  journal.add(journal.idsFor(turn.id), { type: "crashed" });
  await journal.flush();
}

/**
 * Any turn that was running when its process died may be the cause. So a turn's last attempt takes every slot,
 * and runs apart from other crashed turns. Null if that attempt crashed too, and the turn must be ended.
 */
export function slotsToResume(crashes = 0): number | null {
  if (crashes >= MAX_CRASHES) return null;
  return crashes === MAX_CRASHES - 1 ? CRASH_SLOTS : Math.min(crashes, 1);
}

/** Ends the turn without entering any plugin, since any of them may be the cause. */
export async function endAsPoisoned(run: Run): Promise<void> {
  const { turn } = run;
  const { place, plugins } = lastPlace(run);
  const message =
    `The turn was ended because the process running it died or froze ${turn.crashes} times, the last time in ${place}. ` +
    "Look there for an endless loop, an exit or runaway memory. Then resume() continues the turn.";
  const blame = plugins.length === 1 ? { plugin: plugins[0], reason: `The process died in ${place}.` } : {};

  await closeRound(run, "the turn was stopped.");
  // A message that no model has answered is the likeliest cause, and would do the same to the next turn.
  const isWithdrawn = turn.model === null;
  if (isWithdrawn) withdrawPrompt(run);
  run.end("error");
  logEnding(run, { reason: "error", error: new AgentError("turn_poisoned", message, blame) }, isWithdrawn);
  await run.commit("end of the turn");
}

/** What was under way after the last thing that the turn stored. */
function lastPlace({ state, turn, pipeline }: Run): { place: string; plugins: string[] } {
  const running = [...(state.round?.calls.values() ?? [])].flatMap(({ started, result }) =>
    started && !result ? `the tool "${started.name}"` : [],
  );
  if (running.length > 0) return { place: [...new Set(running)].join(" or "), plugins: [] };

  const names: HookName[] = turn.isSubmitted
    ? ["pre-model-call", "model-text", "post-model-call", "pre-tool-use"]
    : ["turn-begin", "user-prompt-submit"];
  const hooks = names.flatMap((name) => pipeline.chains[name]);
  const places = hooks.map(({ name, plugin }) => `the ${name} hook of plugin "${plugin}"`);
  if (turn.isSubmitted || hooks.length === 0)
    return { place: ["a model call", ...places].join(" or "), plugins: [] };
  return { place: places.join(" or "), plugins: [...new Set(hooks.map(({ plugin }) => plugin))] };
}
