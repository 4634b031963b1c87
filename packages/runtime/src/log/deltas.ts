import type { DeltaEvent, RuntimeEvent, ToolInputDeltaEvent } from "@vellumai/plugin-api";

export type Delta = DeltaEvent | ToolInputDeltaEvent;

export function isDelta(event: RuntimeEvent): event is Delta {
  return event.type === "text_delta" || event.type === "thinking_delta" || event.type === "tool_input_delta";
}

/** The two as one event, if the second goes on where the first left off. */
export function joinDeltas(first: RuntimeEvent, second: RuntimeEvent): Delta | null {
  if (!isDelta(first) || !isDelta(second)) return null;
  const callOf = (delta: Delta): string | null => ("toolUseId" in delta ? delta.toolUseId : null);
  const canJoin =
    first.type === second.type && first.runId === second.runId && callOf(first) === callOf(second);
  return canJoin ? Object.freeze({ ...first, text: first.text + second.text }) : null;
}
