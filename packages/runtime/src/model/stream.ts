import type { DeltaEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { legalCall } from "../log/blocks.js";
import type { HeldText } from "./held-text.js";
import type { ProviderEvent } from "./provider.js";

export type Delta = Extract<ProviderEvent, { text: string }>;

interface StreamTarget {
  readonly ids: RunIds;
  readonly emit: (event: RuntimeEvent) => void;
  readonly history: { hasCall(id: string): boolean };
}

const conversations = new WeakMap<object, object>();

/** What listeners have been shown of one reply. */
export class ReplyStream {
  text = "";
  /** The id that each call was shown under, by the vendor's own. */
  readonly callIds = new Map<string, string>();
  /** Set if the output limit cut the reply while `model-text` was at work. */
  held: HeldText | undefined;
  /** Stands for the conversation, and gives away nothing of it. */
  readonly conversation: object;
  #isShown = false;
  readonly #target: StreamTarget;

  constructor(target: StreamTarget) {
    this.#target = target;
    this.conversation = conversations.get(target.history) ?? Object.freeze({});
    conversations.set(target.history, this.conversation);
  }

  show(delta: Delta): void {
    const { ids, emit, history } = this.#target;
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
    const { ids, emit } = this.#target;
    if (this.#isShown) emit(Object.freeze({ type: "reply_discarded", ...ids }));
    this.#isShown = false;
    this.text = "";
    this.callIds.clear();
  }
}
