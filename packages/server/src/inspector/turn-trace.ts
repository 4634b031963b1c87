import type { ModelCallEvent, PluginFaultEvent, StoredEvent } from "@vellumai/plugin-api";
import type { RuntimeMethods } from "@vellumai/runtime";
import type { Access } from "../api/access.js";
import type { RunTrace, Traces } from "../recorder.js";

/** What the inspector page is given for a turn. */
export interface TurnTrace {
  keepsDiffs: boolean;
  /** Only a tape that is `held` can be saved and replayed. A server without `replay` has them `off`. */
  tape: "held" | "unfinished" | "lost" | "off";
  runs: RunTrace[];
  events: StoredEvent[];
  /** Of its subagents, and of theirs. */
  subagentCalls: ModelCallEvent[];
  faults: PluginFaultEvent[];
}

const TYPES = [
  "turn_started",
  "model_call",
  "tool_call",
  "tool_result",
  "compacted",
  "turn_completed",
  "turn_failed",
] as const;

export async function readTurnTrace(
  { runtime, settings }: Access,
  traces: Traces,
  id: string,
  turnId: string,
): Promise<TurnTrace> {
  const found = await traces.runs(id, turnId);
  const events = await runtime.conversations.events(id, { turnId, types: TYPES });
  // The recorder may also serve another runtime, in which the same ids are someone else's.
  const isOurs = ({ runId }: { runId?: string }): boolean =>
    runId === undefined || events.some((event) => event.runId === runId);
  const runs = found.filter(isOurs);

  function tape(): TurnTrace["tape"] {
    if (!settings.replay) return "off";
    if (!traces.tape(id, turnId)) return "lost";
    const last = events.findLast(({ type }) => type.startsWith("turn_"));
    return last?.type === "turn_started" ? "unfinished" : "held";
  }

  const children = runs.flatMap(({ steps }) =>
    steps.flatMap((step) => (step.type === "subagent" ? step.conversationId : [])),
  );
  return {
    keepsDiffs: traces.keepsDiffs,
    tape: tape(),
    runs,
    events,
    subagentCalls: await callsOf(runtime, [...new Set(children)]),
    faults: traces.faults(id, turnId).filter(isOurs),
  };
}

async function callsOf(runtime: RuntimeMethods, subagentIds: readonly string[]): Promise<ModelCallEvent[]> {
  const calls: ModelCallEvent[] = [];
  for (const id of subagentIds) {
    if (!(await runtime.conversations.get(id))) continue;
    const events = await runtime.conversations.events(id, { types: ["model_call"] });
    const children = await runtime.conversations.list({ parentId: id, limit: 500 });
    const childIds = children.map((child) => child.id);
    calls.push(...(events as ModelCallEvent[]), ...(await callsOf(runtime, childIds)));
  }
  return calls;
}
