import type { ConversationState } from "../history/state.js";
import type { ConversationRecord } from "../store/store.js";

const MAX_CONVERSATIONS = 1_000;
/** About 64 MB of text. */
const MAX_TOKENS = 16_000_000;

/** Recently used conversations, so that the next turn reads only what other processes have added. */
export class StateCache {
  readonly #entries = new Map<string, { incarnation: string; state: ConversationState; tokens: number }>();
  #tokens = 0;

  /** Removes the entry too: whoever takes a state will change it. */
  take({ id, incarnation }: ConversationRecord): ConversationState | undefined {
    const entry = this.#entries.get(id);
    this.drop(id);
    return entry?.incarnation === incarnation ? entry.state : undefined;
  }

  put({ id, incarnation }: ConversationRecord, state: ConversationState): void {
    this.drop(id);
    this.#entries.set(id, { incarnation, state, tokens: state.history.tokens });
    this.#tokens += state.history.tokens;
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= MAX_CONVERSATIONS && this.#tokens <= MAX_TOKENS) break;
      this.drop(oldest);
    }
  }

  drop(id: string): void {
    this.#tokens -= this.#entries.get(id)?.tokens ?? 0;
    this.#entries.delete(id);
  }
}
