import { AgentError } from "../errors/errors.js";
import type { TurnProgress } from "../log/turn.js";
import { priced } from "../model/prices.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import type { Run } from "./run.js";

/** Assumed of a call that sets no `maxOutputTokens`. */
const MAX_OUTPUT_TOKENS = 64_000;

/** What a turn has used of its limits, subagents and calls in flight included. A root run shares it with its subagents. */
export class TurnLimits {
  #steps: number;
  #spentUsd: number;
  readonly #inFlight = new Set<Promise<unknown>>();

  constructor(turn: TurnProgress | null) {
    this.#steps = turn?.steps ?? 0;
    this.#spentUsd = turn?.usage.costUsd ?? 0;
  }

  get steps(): number {
    return this.#steps;
  }

  countStep(): void {
    this.#steps++;
  }

  spend(usd: number): void {
    this.#spentUsd += usd;
  }

  #throwIfReached(
    { engine: { limits }, options: { maxSteps = limits.maxSteps } }: Run,
    isStep: boolean,
  ): void {
    if (isStep && this.#steps >= maxSteps) {
      const message = `The turn made ${maxSteps} model calls (maxSteps). Send a message to go on.`;
      throw new AgentError("step_limit_reached", message);
    }
    if (this.#spentUsd >= limits.maxTurnCostUsd) {
      const spent = `$${Number(this.#spentUsd.toPrecision(3))} of $${limits.maxTurnCostUsd}`;
      const message = `The turn has cost ${spent} (limits.maxTurnCostUsd). Send a message to go on.`;
      throw new AgentError("cost_limit_reached", message);
    }
  }

  /**
   * Does work that calls a model, unless a limit is reached. It waits while the calls in flight could use up
   * the rest of the money, so a turn passes its limit by one call at most.
   */
  async admit<T>(run: Run, work: () => Promise<T>, isStep = true): Promise<T> {
    const { maxTurnCostUsd } = run.engine.limits;
    const isCapped = Number.isFinite(maxTurnCostUsd);
    while (
      this.#inFlight.size > 0 &&
      this.#spentUsd + this.#inFlight.size * dearestCall(run) >= maxTurnCostUsd
    ) {
      await Promise.race(this.#inFlight).catch(() => {});
    }
    throwIfCancelled(run.signal);
    this.#throwIfReached(run, isStep);
    if (!isCapped) return work();
    const call: Promise<T> = work().finally(() => this.#inFlight.delete(call));
    this.#inFlight.add(call);
    return call;
  }
}

/** A full window and a whole reply, on the dearest profile, since a hook may choose any. */
function dearestCall({ engine: { profiles }, options }: Run): number {
  const costs = profiles.infos.map(({ key, model }) => {
    const route = profiles.resolve(key);
    const { maxOutputTokens: outputTokens = MAX_OUTPUT_TOKENS } = { ...route.settings, ...options.settings };
    return priced({ inputTokens: route.maxInputTokens, outputTokens }, route, model).costUsd ?? 0;
  });
  return Math.max(...costs);
}
