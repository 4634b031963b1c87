import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors/errors.js";
import type { DueTimer } from "../store/store.js";
import type { Scheduler } from "./scheduler.js";

const POLL_MS = 500;
const BATCH = 100;

/** Until the runtime closes, moves what falls due into its inbox and has it run. Any number of processes may. */
export async function fireTimers(
  scheduler: Scheduler,
  schedulerOf: (tenantId?: string) => Scheduler,
): Promise<void> {
  const { store, logger } = scheduler.engine;
  const fire = async ({ tenantId, conversationId, id }: DueTimer): Promise<void> => {
    await schedulerOf(tenantId).engine.store.timers.fire(conversationId, id);
    await schedulerOf(tenantId).announce(conversationId);
  };
  while (scheduler.isOpen) {
    try {
      const due = await store.timers.due(Date.now(), BATCH);
      await Promise.all(due.map(fire));
      if (due.length === BATCH) continue;
    } catch (thrown) {
      logger.warn({}, `Timed work could not be started, and will be tried again: ${messageOf(thrown)}`);
    }
    await sleep(POLL_MS, null, { signal: scheduler.closing, ref: false }).catch(() => {});
  }
}
