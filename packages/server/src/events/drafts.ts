import type { DeltaEvent, RuntimeEvent, ToolInputDeltaEvent } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";

export type Delta = DeltaEvent | ToolInputDeltaEvent;

/** A reply that is still streaming, and so is in no log yet. */
export interface Draft {
  readonly turnId: string;
  /** The `seq` of the last stored event that was heard. */
  after: number;
  readonly deltas: Delta[];
}

/** A run whose process died is never heard to end, so the oldest make room. */
const MAX_DRAFTS = 20_000;

/** The replies under way, for clients that arrive in the middle of one. */
export class Drafts {
  readonly #byConversation = new LRUCache<string, Draft>({ maxSize: MAX_DRAFTS, sizeCalculation: () => 1 });

  of(conversationId: string): Draft | undefined {
    return this.#byConversation.get(conversationId);
  }

  hear(event: RuntimeEvent): void {
    const { conversationId = "" } = event;
    const draft = this.of(conversationId);
    if (isDelta(event)) {
      const last = draft?.deltas.at(-1);
      const joined = last && join(last, event);
      draft?.deltas.splice(joined ? -1 : draft.deltas.length, 1, joined || event);
    } else if (event.type === "reply_discarded") {
      draft?.deltas.splice(0);
    } else if ("exitReason" in event) {
      // A queued turn can be cancelled while another streams.
      if (draft?.turnId === event.turnId) this.#byConversation.delete(conversationId);
    } else if ("seq" in event) {
      const { turnId, seq: after } = event;
      // Only a plugin's own model call is logged in the middle of a reply.
      if (draft && event.type === "model_call") draft.after = after;
      else if (event.type !== "rewound")
        this.#byConversation.set(conversationId, { turnId, after, deltas: [] });
    }
  }
}

export function isDelta(event: RuntimeEvent): event is Delta {
  return event.type === "text_delta" || event.type === "thinking_delta" || event.type === "tool_input_delta";
}

/** The two as one event, if the second goes on where the first left off. */
export function join(first: RuntimeEvent, second: RuntimeEvent): Delta | null {
  if (!isDelta(first) || !isDelta(second)) return null;
  const callOf = (delta: Delta): string | null => ("toolUseId" in delta ? delta.toolUseId : null);
  const canJoin =
    first.type === second.type && first.runId === second.runId && callOf(first) === callOf(second);
  return canJoin ? { ...first, text: first.text + second.text } : null;
}
