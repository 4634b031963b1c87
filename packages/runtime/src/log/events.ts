import type { DeltaEvent, RuntimeEvent, StoredEvent, ToolInputDeltaEvent } from "@vellumai/plugin-api";
import { storedForm } from "./entries.js";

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

const EVENT_TYPES: Record<StoredEvent["type"], true> = {
  turn_started: true,
  message: true,
  model_call: true,
  tool_call: true,
  tool_result: true,
  approval_requested: true,
  approval_resolved: true,
  suspension_requested: true,
  suspension_resolved: true,
  compacted: true,
  rewound: true,
  agent_loop_exit: true,
  turn_completed: true,
  turn_failed: true,
};

export const STORED_EVENT_TYPES = Object.keys(EVENT_TYPES) as readonly StoredEvent["type"][];

export function isStoredEvent(entry: { readonly type: string }): entry is StoredEvent {
  return Object.hasOwn(EVENT_TYPES, entry.type);
}

const KEY = Symbol.for("@vellumai/runtime.relayedEvents");
const shared = globalThis as { [KEY]?: WeakSet<RuntimeEvent> };
shared[KEY] ??= new WeakSet();

/** Those from another process, of which some may be lost on the way. Every installed copy of this package has this set. */
export const relayedEvents: WeakSet<RuntimeEvent> = shared[KEY];

/** An announced event as a read of the log would give it. */
export function asLogged({ tenantId: _, ...event }: StoredEvent): StoredEvent {
  return storedForm(event) as StoredEvent;
}
