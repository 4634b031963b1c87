import { setTimeout as sleep } from "node:timers/promises";

export interface RetryPolicy {
  readonly timeoutMs: number;
  readonly maxDelayMs: number;
  isTransient(error: unknown): boolean;
}

/** The waits are random, so that processes which collide do not collide again. */
export async function retry<Result>(
  policy: RetryPolicy,
  attempt: () => Result | Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + policy.timeoutMs;
  for (let delay = 1; ; delay = Math.min(delay * 2, policy.maxDelayMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (!policy.isTransient(error) || Date.now() >= deadline) throw error;
    }
    await sleep(delay * Math.random());
  }
}
