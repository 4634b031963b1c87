import type { DueTimer } from "../store/store.js";
import { interrupted } from "./recovery.js";
import type { Scheduler } from "./scheduler.js";

const POLL_MS = 500;
const BATCH = 100;
const UNWATCHED =
  "The store holds a notice, a schedule, an expiry or an interrupted turn, and this process has not called " +
  "autoResume(). Until one does, what was stored before a restart never starts.";

/** Until the runtime closes, starts what falls due: anyone's under `autoResume`, and otherwise only its own. */
export function fireTimers(root: Scheduler, schedulerOf: (id?: string) => Scheduler): void {
  const { engine, shared, closing } = root;
  const { autoResumers, ownTimers } = shared;
  const fire = async (timer: DueTimer): Promise<void> => {
    await schedulerOf(timer.tenantId).engine.store.timers.fire(timer.conversationId, timer.id);
    ownTimers.delete(timer);
    await schedulerOf(timer.tenantId).announce(timer.conversationId);
  };
  let round = 0;
  const failure = "Timed work could not be started, and will be tried again";
  root.repeat({ ms: POLL_MS, until: closing, failure }, async () => {
    const now = Date.now();
    const own = [...ownTimers].filter(({ at }) => at <= now).slice(0, BATCH);
    const due = autoResumers.size > 0 ? [...own, ...(await engine.store.timers.due(now, BATCH))] : own;
    await Promise.all(due.map(fire));
    if (due.length >= BATCH) return 0;
    // By now the program has had a second in which to call `autoResume`.
    if (++round !== 2 || shared.isResuming || root.dispatch) return;
    const [next] = await engine.store.timers.due(Number.MAX_SAFE_INTEGER, 1);
    if (next || (await interrupted(engine.store, POLL_MS)).length > 0)
      engine.logger.warn({ code: "work_waits", dueAt: next?.at }, UNWATCHED);
  });
}
