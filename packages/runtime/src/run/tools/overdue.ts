import { LRUCache } from "lru-cache";
import type { Tool } from "../../plugins/tool.js";
import { withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";

/** How long a tool that has been told to stop is given to do so, at most. */
const MAX_GRACE_MS = 5_000;
const MAX_CONVERSATIONS = 5_000;

/** A call that was told to stop, and may still be running. It holds nothing of the call itself. */
interface Overdue {
  readonly name: string;
  readonly ms: number;
  readonly isExclusive: boolean;
  readonly ended: Promise<unknown>;
}

const byRun = new WeakMap<Run, Overdue[]>();
/** Only an exclusive call blocks later runs, so that a call which never ends cannot block every tool. */
const byConversation = new LRUCache<string, Overdue[]>({ max: MAX_CONVERSATIONS });

export function noteOverdue(run: Run, { info, definition }: Tool, work: unknown, ms: number): void {
  const isExclusive = definition.exclusive === true;
  const ended = Promise.allSettled([work]).then(() => {});
  const call = { name: info.name, ms: Math.min(ms, MAX_GRACE_MS), isExclusive, ended };
  byRun.set(run, [...(byRun.get(run) ?? []), call]);
  if (!isExclusive) return;
  const key = run.root.journal.lease.incarnation;
  byConversation.set(key, [...(byConversation.get(key) ?? []), call]);
}

/** Waits a little for the overdue calls that this tool must not run beside, and names one that goes on. */
export async function awaitOverdue(run: Run, { definition }: Tool): Promise<string | undefined> {
  const key = run.root.journal.lease.incarnation;
  const own = byRun.get(run)?.filter(({ isExclusive }) => isExclusive || definition.exclusive) ?? [];
  const earlier = definition.exclusive ? byConversation.get(key) : undefined;
  for (const { name, ms, ended } of [...own, ...(earlier ?? [])]) {
    try {
      await withDeadline(() => ended, { signal: run.signal, ms });
    } catch {
      return name;
    }
  }
  if (earlier && earlier === byConversation.get(key)) byConversation.delete(key);
}
