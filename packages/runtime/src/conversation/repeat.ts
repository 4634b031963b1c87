import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors/errors.js";
import type { Scheduler } from "./scheduler.js";

interface Job {
  /** The rest between rounds, unless a round gives another. */
  readonly ms: number;
  readonly firstMs?: number;
  readonly until: AbortSignal;
  /** What the log says if a round fails. */
  readonly failure: string;
}

/** Does background work again and again. `close` waits for a round that is under way, and no process stays up for the next. */
export function repeat(
  { engine, pending, shared }: Scheduler,
  { ms, firstMs = ms, until, failure }: Job,
  work: () => Promise<number | void>,
): void {
  const warn = (thrown: unknown): void => engine.logger.warn({}, `${failure}: ${messageOf(thrown)}`);
  void shared.context.runInAsyncScope(async () => {
    for (let restMs = firstMs; ; ) {
      if (restMs > 0) await sleep(restMs, null, { signal: until, ref: false }).catch(() => {});
      if (until.aborted) return;
      restMs = (await pending.track(work().catch(warn))) ?? ms;
    }
  });
}
