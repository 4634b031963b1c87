import type { Tool } from "../plugins/tool.js";
import { withDeadline } from "../waiting/deadline.js";
import type { ToolCaller } from "./caller.js";

/** How long a tool that has been told to stop is given to do so, at most. */
const MAX_GRACE_MS = 5_000;

/** Each run's calls that passed their deadline and are still running. */
const overdue = new WeakMap<ToolCaller, Map<Promise<unknown>, { tool: Tool; ms: number }>>();

export function noteOverdue(caller: ToolCaller, tool: Tool, work: Promise<unknown>, ms: number): void {
  const calls = overdue.get(caller) ?? new Map();
  overdue.set(caller, calls.set(work, { tool, ms: Math.min(ms, MAX_GRACE_MS) }));
  const forget = (): boolean => calls.delete(work);
  work.then(forget, forget);
}

/** Waits a little for the overdue calls that this tool must not run beside, and names one that goes on. */
export async function awaitOverdue(caller: ToolCaller, next: Tool): Promise<string | undefined> {
  for (const [work, { tool, ms }] of overdue.get(caller) ?? []) {
    if (!tool.definition.exclusive && !next.definition.exclusive) continue;
    try {
      await withDeadline(() => Promise.allSettled([work]), { signal: caller.signal, ms });
    } catch {
      return tool.info.name;
    }
  }
}
