import type { ContentBlock, ToolInputDeltaEvent } from "@vellumai/plugin-api";
import { DISCARDED, type UIMessageChunk7 } from "./protocol.js";

type Chunks = Generator<UIMessageChunk7>;
type Kind = (typeof KINDS)[number];

interface Part {
  id: string;
  /** What the client has. */
  shown: string;
  /** Set after a discard: what the new attempt has said, while that only repeats `shown`. */
  repeated: string | null;
  isOpen: boolean;
}

const KINDS = ["reasoning", "text"] as const;
const DISCARD_NOTICE = "… [discarded]\n\n";

/**
 * Writes one reply as it streams, and then corrects it to match the stored one. A client that knows `reset-step`
 * drops what was not kept. Any other cannot, so there it is marked, for code and for the reader.
 */
export class ReplyWriter {
  #parts: Partial<Record<Kind, Part>> = {};
  /** The calls whose input has begun to stream, and whether this attempt began them. */
  readonly #calls = new Map<string, { isCurrent: boolean }>();
  #count = 0;

  constructor(private readonly canReset: boolean) {}

  get isStreaming(): boolean {
    return this.#calls.size > 0 || KINDS.some((kind) => this.#parts[kind]);
  }

  *add(kind: Kind, delta: string): Chunks {
    const part = this.#parts[kind];
    if (part && part.repeated !== null) {
      part.repeated += delta;
      if (!part.shown.startsWith(part.repeated)) yield* this.#setText(kind, part.repeated);
    } else {
      yield* this.#append(kind, delta);
    }
  }

  *addInput({ toolUseId: toolCallId, name: toolName, text }: ToolInputDeltaEvent): Chunks {
    if (!this.#calls.get(toolCallId)?.isCurrent) {
      this.#calls.set(toolCallId, { isCurrent: true });
      yield { type: "tool-input-start", toolCallId, toolName, providerExecuted: true };
    }
    if (text !== "") yield { type: "tool-input-delta", toolCallId, inputTextDelta: text };
  }

  /** Another attempt follows. */
  *discard(): Chunks {
    if (this.canReset && this.isStreaming) yield* this.#reset();
    for (const part of Object.values(this.#parts)) part.repeated = "";
    for (const call of this.#calls.values()) call.isCurrent = false;
  }

  /** Sends what did not stream, and takes back what a hook replaced. Gives the ids of the calls that stand. */
  *finish(content: readonly ContentBlock[]): Generator<UIMessageChunk7, ReadonlySet<string>> {
    const kept = {
      reasoning: content.map((block) => (block.type === "thinking" ? block.thinking : "")).join(""),
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    };
    const keptIds = new Set(content.flatMap((block) => (block.type === "tool_use" ? block.id : [])));
    const streamedIds = [...this.#calls.keys()];
    const lostIds = streamedIds.filter((id) => !keptIds.has(id));
    const isChanged = lostIds.length > 0 || KINDS.some((kind) => !this.#canExtendTo(kind, kept[kind]));
    if (this.canReset && isChanged) yield* this.#reset();

    for (const kind of KINDS) {
      yield* this.#setText(kind, kept[kind]);
      yield* this.#end(kind);
    }
    for (const toolCallId of lostIds.filter((id) => this.#calls.has(id))) {
      const errorText = "This call was discarded before it ran.";
      yield { type: "tool-output-error", toolCallId, errorText, providerExecuted: true, ...DISCARDED };
    }
    this.#parts = {};
    this.#calls.clear();
    return new Set(streamedIds.filter((id) => keptIds.has(id)));
  }

  #canExtendTo(kind: Kind, text: string): boolean {
    const shown = this.#parts[kind]?.shown ?? "";
    return text.startsWith(shown) || text.trim() === shown.trim();
  }

  /** Makes the client's text this, by adding to it if that is enough. */
  *#setText(kind: Kind, text: string): Chunks {
    const part = this.#parts[kind];
    if (part) part.repeated = null;
    if (!this.#canExtendTo(kind, text)) {
      if (part?.isOpen) yield* this.#append(kind, DISCARD_NOTICE);
      yield* this.#end(kind, DISCARDED);
      delete this.#parts[kind];
    }
    const shown = this.#parts[kind]?.shown ?? "";
    if (text.startsWith(shown)) yield* this.#append(kind, text.slice(shown.length));
  }

  *#append(kind: Kind, delta: string): Chunks {
    if (delta === "") return;
    // Reasoning stops showing as in progress once the answer begins.
    if (kind === "text") yield* this.#end("reasoning");
    this.#parts[kind] ??= { id: "", shown: "", repeated: null, isOpen: false };
    const part = this.#parts[kind];
    if (!part.isOpen) {
      Object.assign(part, { id: `${kind}-${this.#count++}`, isOpen: true });
      yield { type: `${kind}-start`, id: part.id };
    }
    part.shown += delta;
    yield { type: `${kind}-delta`, id: part.id, delta };
  }

  *#end(kind: Kind, mark?: typeof DISCARDED): Chunks {
    const part = this.#parts[kind];
    if (!part?.isOpen) return;
    part.isOpen = false;
    yield { type: `${kind}-end`, id: part.id, ...mark };
  }

  *#reset(): Chunks {
    this.#parts = {};
    this.#calls.clear();
    yield { type: "reset-step" };
  }
}
