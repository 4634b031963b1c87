import type { Tool } from "../../plugins/tool.js";
import { withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";

/** How long a tool that has been told to stop is given to do so, at most. */
const MAX_GRACE_MS = 5_000;

interface Overdue {
  readonly tool: Tool;
  readonly ms: number;
  readonly runId: string;
  /** The outermost conversation, which its subagents share. */
  readonly conversationId: string;
}

/** Each runtime's calls that were told to stop and are still running. */
const overdue = new WeakMap<Run["engine"], Map<Promise<unknown>, Overdue>>();

export function noteOverdue(
  { engine, ids, root }: Run,
  tool: Tool,
  work: Promise<unknown>,
  ms: number,
): void {
  const calls = overdue.get(engine) ?? new Map();
  const { conversationId } = root.scope;
  overdue.set(
    engine,
    calls.set(work, { tool, ms: Math.min(ms, MAX_GRACE_MS), runId: ids.runId, conversationId }),
  );
  const forget = (): boolean => calls.delete(work);
  work.then(forget, forget);
}

/** Waits a little for the overdue calls that this tool must not run beside, and names one that goes on. */
export async function awaitOverdue(run: Run, next: Tool): Promise<string | undefined> {
  for (const [work, call] of overdue.get(run.engine) ?? []) {
    if (!blocks(call, run, next)) continue;
    try {
      await withDeadline(() => Promise.allSettled([work]), { signal: run.signal, ms: call.ms });
    } catch {
      return call.tool.info.name;
    }
  }
}

/** Beyond its run, a call holds back less, so that one which never ends does not leave a conversation with no tools. */
function blocks({ tool, runId, conversationId }: Overdue, { ids, root }: Run, next: Tool): boolean {
  const both = [tool, next].map(({ definition }) => definition.exclusive);
  if (runId === ids.runId) return both.some(Boolean);
  return conversationId === root.scope.conversationId && both.every(Boolean);
}
