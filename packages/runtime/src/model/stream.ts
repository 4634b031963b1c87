import type { DeltaEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";

/** What listeners have been shown of one reply. */
export class ReplyStream {
  text = "";
  #isShown = false;
  readonly #ids: RunIds;
  readonly #emit: (event: RuntimeEvent) => void;

  constructor(ids: RunIds, emit: (event: RuntimeEvent) => void) {
    this.#ids = ids;
    this.#emit = emit;
  }

  show(type: DeltaEvent["type"], text: string): void {
    if (!text) return;
    const { conversationId, turnId, runId } = this.#ids;
    this.#isShown = true;
    if (type === "text_delta") this.text += text;
    this.#emit(Object.freeze({ type, conversationId, turnId, runId, text }));
  }

  /** Tells listeners to drop what they were shown, if anything. */
  discard(): void {
    if (this.#isShown) this.#emit(Object.freeze({ type: "reply_discarded", ...this.#ids }));
    this.#isShown = false;
    this.text = "";
  }
}
