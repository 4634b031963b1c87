import type { ContentBlock } from "@vellumai/plugin-api";
import { DISCARDED, type UIMessageChunk } from "./protocol.js";

type Kind = "text" | "reasoning";

interface Streamed {
  id: string;
  text: string;
  isOpen: boolean;
}

const KINDS = ["reasoning", "text"] as const;

/** Writes a reply's text and reasoning, and squares what streamed with what was kept. */
export class ReplyWriter {
  #streamed: Partial<Record<Kind, Streamed>> = {};
  #count = 0;

  get isStreaming(): boolean {
    return KINDS.some((kind) => this.#streamed[kind]);
  }

  *add(kind: Kind, delta: string): Generator<UIMessageChunk> {
    if (delta === "") return;
    // Reasoning stops showing as in progress once the answer begins.
    if (kind === "text") yield* this.#end("reasoning");
    this.#streamed[kind] ??= { id: "", text: "", isOpen: false };
    const part = this.#streamed[kind];
    if (!part.isOpen) {
      Object.assign(part, { id: `${kind}-${this.#count++}`, isOpen: true });
      yield { type: `${kind}-start`, id: part.id };
    }
    part.text += delta;
    yield { type: `${kind}-delta`, id: part.id, delta };
  }

  /** Sends what did not stream. Text that a hook replaced is marked as discarded, and the new text follows. */
  *settle(content: readonly ContentBlock[]): Generator<UIMessageChunk> {
    const kept = {
      reasoning: content.map((block) => (block.type === "thinking" ? block.thinking : "")).join(""),
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    };
    for (const kind of KINDS) {
      const sent = this.#streamed[kind]?.text ?? "";
      if (kept[kind].startsWith(sent)) {
        yield* this.add(kind, kept[kind].slice(sent.length));
      } else if (kept[kind].trim() !== sent.trim()) {
        yield* this.#end(kind, DISCARDED);
        yield* this.add(kind, kept[kind]);
      }
      yield* this.#end(kind);
    }
    this.#streamed = {};
  }

  discard(): Generator<UIMessageChunk> {
    return this.settle([]);
  }

  *#end(kind: Kind, providerMetadata?: typeof DISCARDED): Generator<UIMessageChunk> {
    const part = this.#streamed[kind];
    if (!part?.isOpen) return;
    part.isOpen = false;
    yield { type: `${kind}-end`, id: part.id, ...(providerMetadata && { providerMetadata }) };
  }
}
