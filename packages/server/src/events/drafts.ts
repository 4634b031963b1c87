import type { RuntimeEvent } from "@vellumai/plugin-api";
import { type Delta, isDelta, joinDeltas } from "@vellumai/runtime/internal";
import { LRUCache } from "lru-cache";

/** A reply that is still streaming, and so is in no log yet. */
export interface Draft {
  readonly turnId: string;
  /** The `seq` of the last stored event that was heard. */
  after: number;
  readonly deltas: Delta[];
}

/** A run whose process died is never heard to end, so the oldest make room. */
const MAX_DRAFTS = 20_000;

/** The replies under way, for clients that arrive in the middle of one. A key names a tenant and a conversation. */
export class Drafts {
  readonly #byConversation = new LRUCache<string, Draft>({ maxSize: MAX_DRAFTS, sizeCalculation: () => 1 });

  of(key: string): Draft | undefined {
    return this.#byConversation.get(key);
  }

  hear(key: string, event: RuntimeEvent): void {
    const draft = this.of(key);
    if (isDelta(event)) {
      const last = draft?.deltas.at(-1);
      const joined = last && joinDeltas(last, event);
      draft?.deltas.splice(joined ? -1 : draft.deltas.length, 1, joined || event);
    } else if (event.type === "reply_discarded") {
      draft?.deltas.splice(0);
    } else if ("exitReason" in event) {
      // A queued turn can be cancelled while another streams.
      if (draft?.turnId === event.turnId) this.#byConversation.delete(key);
    } else if ("seq" in event) {
      const { turnId, seq: after } = event;
      // Only a plugin's own model call is logged in the middle of a reply.
      if (draft && event.type === "model_call") draft.after = after;
      else if (event.type !== "rewound") this.#byConversation.set(key, { turnId, after, deltas: [] });
    }
  }
}
