import type { CompactionTrigger } from "@vellumai/plugin-api";
import { AgentError, toErrorData } from "../../errors/errors.js";
import type { Run } from "../run.js";
import { budgetOf, isPromptOversize } from "./budget.js";
import { compactBlocks, compactBySummary, compactInjections } from "./compact.js";
import { cutToolResult, stubMedia } from "./shrink.js";

const TAIL_SHARE = 0.25;

/** `failed` means that a summary was needed and could not be made. */
type StepResult = boolean | "failed";
type Step = (run: Run, trigger: CompactionTrigger) => Promise<StepResult>;

/** From the gentlest to the harshest. */
const LADDER: readonly Step[] = [
  (run, trigger) => trySummary(run, trigger),
  (run, trigger) => compactBlocks(run, "cut_tool_results", trigger, cutToolResult),
  (run, trigger) => compactBlocks(run, "stub_media", trigger, stubMedia),
  compactInjections,
  (run, trigger) => trySummary(run, trigger, true),
];

export function isNearlyFull(run: Run): boolean {
  const { used, trigger, limit } = budgetOf(run);
  return used > trigger && (used > limit || used > run.state.compactAbove) && !isPromptOversize(run);
}

/**
 * Summarises before the window fills. Mid-turn it goes on down the ladder while the request cannot fit, and
 * gives false if that is still so at the end. If a summary fails, the provider gets to be the judge.
 */
export async function makeRoom(run: Run, trigger: "turn_start" | "mid_turn"): Promise<boolean> {
  for (const step of LADDER) {
    const result = await step(run, trigger);
    const { used, limit, window } = budgetOf(run);
    run.log({ type: "compaction_tried", againAbove: Math.round(used + Math.max(2_048, window * 0.02)) });
    if (result === "failed" || trigger === "turn_start" || used <= limit) return true;
  }
  return false;
}

/**
 * After the provider has refused a request as too large, takes the first step from `from` on that changes
 * anything. Gives the step to go on from next time, or null if none is left.
 */
export async function recoverFromOverflow(run: Run, from: number): Promise<number | null> {
  if (isPromptOversize(run)) return null;
  for (const [index, step] of LADDER.entries()) {
    if (index >= from && (await step(run, "overflow")) === true) return index + 1;
  }
  return null;
}

/** A minimal one keeps not even the latest tool round. */
async function trySummary(run: Run, trigger: CompactionTrigger, isMinimal = false): Promise<StepResult> {
  const budget = budgetOf(run);
  // A refusal shows that the real limit is below what was sent, whatever the profile says.
  const limit = trigger === "overflow" ? Math.min(budget.limit, Math.max(budget.used, 4_000)) : budget.limit;
  const tail = Math.max(0, Math.min(limit, budget.used) - budget.overhead) * TAIL_SHARE;
  try {
    return await compactBySummary(run, { trigger, limit, isMinimal, tailTokens: isMinimal ? null : tail });
  } catch (thrown) {
    if (!AgentError.is(thrown, "provider_error")) throw thrown;
    run.engine.logger.warn({ ...run.ids, code: thrown.code }, "A summary failed; the history is unchanged.");
    run.engine.emit(Object.freeze({ type: "compaction_failed", ...run.ids, error: toErrorData(thrown) }));
    return "failed";
  }
}
