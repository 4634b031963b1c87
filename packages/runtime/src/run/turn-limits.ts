import { AgentError } from "../errors/errors.js";
import type { TurnProgress } from "../log/turn.js";
import { priced } from "../model/prices.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import type { Run } from "./run.js";

/** Assumed of a call that sets no `maxOutputTokens`. */
const MAX_OUTPUT_TOKENS = 64_000;

type Spender = "step" | "tool" | "hook";

/** What a turn has used of its limits, subagents and calls in flight included. A root run shares it with its subagents. */
export class TurnLimits {
  #steps: number;
  #spentUsd: number;
  readonly #inFlight = new Map<Promise<unknown>, Spender>();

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

  isSpent({ engine }: Run): boolean {
    return this.#spentUsd >= engine.limits.maxTurnCostUsd;
  }

  throwIfSpent(run: Run): void {
    if (!this.isSpent(run)) return;
    const spent = `$${Number(this.#spentUsd.toPrecision(3))} of $${run.engine.limits.maxTurnCostUsd}`;
    const message = `The turn has cost ${spent} (limits.maxTurnCostUsd). Send a message to go on.`;
    throw new AgentError("cost_limit_reached", message);
  }

  /**
   * Does work that calls a model, unless a limit is reached. It waits while the calls in flight could use up
   * the rest of the money, so a turn passes its limit by one call at most.
   */
  async admit<T>(run: Run, work: () => Promise<T>, by: Spender = "step"): Promise<T> {
    const { limits } = run.engine;
    const { maxSteps = limits.maxSteps } = run.options;
    // A step waits for its hooks, so they must not wait for it.
    const others = (): Promise<unknown>[] =>
      [...this.#inFlight].flatMap(([call, its]) => (by === "hook" && its === "step" ? [] : call));
    const couldUseUp = ({ length }: unknown[]): boolean =>
      length > 0 && this.#spentUsd + length * dearestCall(run) >= limits.maxTurnCostUsd;
    while (couldUseUp(others())) await Promise.race(others()).catch(() => {});
    throwIfCancelled(run.signal);
    if (by === "step" && this.#steps >= maxSteps) {
      const message = `The turn made ${maxSteps} model calls (maxSteps). Send a message to go on.`;
      throw new AgentError("step_limit_reached", message);
    }
    this.throwIfSpent(run);
    if (!Number.isFinite(limits.maxTurnCostUsd)) return work();
    const call: Promise<T> = work().finally(() => this.#inFlight.delete(call));
    this.#inFlight.set(call, by);
    return call;
  }
}

/** A full window and a whole reply, on the dearest profile, since a hook may choose any. */
function dearestCall({ engine: { profiles }, options }: Run): number {
  const costs = profiles.routes.map((route) => {
    const { maxOutputTokens: outputTokens = MAX_OUTPUT_TOKENS } = { ...route.settings, ...options.settings };
    const usage = { inputTokens: route.maxInputTokens, outputTokens };
    return priced(usage, route, route.provider.model).costUsd ?? 0;
  });
  return Math.max(...costs);
}
