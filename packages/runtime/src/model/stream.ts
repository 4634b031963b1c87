import type { DeltaEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { legalCall } from "../log/blocks.js";
import type { HistoryView } from "../log/model-history.js";
import type { HeldText } from "./held-text.js";
import type { ProviderEvent } from "./provider.js";

export type Delta = Extract<ProviderEvent, { text: string }>;

/** What listeners have been shown of a run's current reply. */
export class ReplyStream {
  text = "";
  /** The id that each call was shown under, by the vendor's own. */
  readonly callIds = new Map<string, string>();
  /** Set if the output limit cut the reply while `model-text` was at work. */
  held: HeldText | undefined;
  /** What was held of the reply before, and the text that this follows: the last that was let through, if any. */
  carried: { readonly pieces: readonly string[]; readonly after: string } | undefined;
  #isShown = false;

  constructor(
    private readonly ids: RunIds,
    readonly history: HistoryView,
    private readonly emit: (event: RuntimeEvent) => void,
  ) {}

  show(delta: Delta): void {
    const { ids, emit, history } = this;
    const { text } = delta;
    if (delta.type === "tool_input_delta") {
      const { type, id, name } = delta;
      const known = this.callIds.get(id);
      if (known && !text) return;
      const toolUseId = known ?? legalCall({ type: "tool_use", id, name, input: {} }, history.hasCall(id)).id;
      this.callIds.set(id, toolUseId);
      this.#isShown = true;
      emit(Object.freeze({ type, ...ids, toolUseId, name, text }));
    } else if (text) {
      const { conversationId, turnId, runId } = ids;
      if (delta.type === "text_delta") this.text += text;
      this.#isShown = true;
      emit(Object.freeze<DeltaEvent>({ type: delta.type, conversationId, turnId, runId, text }));
    }
  }

  /** Tells listeners to drop what they were shown, if anything. */
  discard(): void {
    if (this.#isShown) this.emit(Object.freeze({ type: "reply_discarded", ...this.ids }));
    this.beginReply();
  }

  beginReply(): void {
    this.#isShown = false;
    this.text = "";
    this.held = undefined;
    this.callIds.clear();
  }
}
