import type { ContentBlock, LLMCallSite } from "@vellumai/plugin-api";
import { type HoldBack, holdBack } from "../hooks/hold-back.js";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { onAbort } from "../waiting/cancellation.js";
import type { ModelCaller } from "./call.js";
import type { Delta, ReplyStream } from "./stream.js";

/** Passes a whole reply through `model-text`, in one final call for each plugin. */
export async function filterText(
  caller: ModelCaller,
  callSite: LLMCallSite | null,
  content: readonly ContentBlock[],
  isCutOff = false,
): Promise<readonly ContentBlock[]> {
  if (!caller.pipeline.has("model-text")) return content;
  const filter = new TextFilter(caller, callSite, null);
  return filter.finish(content, isCutOff).finally(() => filter.close());
}

/** Passes one attempt at a reply through `model-text`, and shows only what comes out of the last plugin. */
export class TextFilter {
  /** Set if a critical plugin failed while the reply was streaming. */
  failure: unknown;
  readonly #caller: ModelCaller;
  readonly #callSite: LLMCallSite | null;
  readonly #stream: ReplyStream | null;
  readonly #controller = new AbortController();
  readonly #unlink: () => void;
  readonly #pass: HoldBack;
  readonly #isGuarded: boolean;
  readonly #queue: Delta[] = [];
  #draining: Promise<void> | null = null;
  #received = "";
  /** The first half of a character whose second half has yet to arrive. */
  #half = "";

  constructor(caller: ModelCaller, callSite: LLMCallSite | null, stream: ReplyStream | null) {
    const { pipeline, scope, ids } = caller;
    this.#caller = caller;
    this.#callSite = callSite;
    this.#stream = stream;
    this.#unlink = onAbort(caller.signal, () => this.#controller.abort());
    const fields = { conversationId: scope.conversationId, scope, callSite };
    this.#pass = holdBack({ pipeline, scope, ids, signal: this.signal }, "model-text", fields);
    this.#isGuarded = pipeline.isGuarded("model-text");
  }

  /** Aborts on a cancellation, a failure or `close`. Nothing is shown after that. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Text that arrives while the chain is busy is joined. Other deltas keep their place in it. */
  show(delta: Delta): void {
    const isText = delta.type === "text_delta";
    // A critical plugin vets only text, so nothing else may pass it.
    if (!this.#stream || (isText ? !delta.text : this.#isGuarded)) return;
    if (isText) this.#received += delta.text;
    const last = this.#queue.at(-1);
    if (isText && last?.type === "text_delta") last.text += delta.text;
    else this.#queue.push({ ...delta });
    this.#draining ??= this.#drain(this.#stream);
  }

  /** Makes the final calls, and gives the reply with the text that the chain let through. */
  async finish(content: readonly ContentBlock[], isCutOff: boolean): Promise<readonly ContentBlock[]> {
    await this.#draining;
    if (this.failure) throw this.failure;
    const whole = textOf(content);
    const seen = this.#received.slice(0, this.#received.length - this.#half.length).toWellFormed();
    if (!whole.startsWith(seen)) {
      // The provider streamed something other than its reply, and the reply is what counts.
      this.#stream?.discard();
      return filterText(this.#caller, this.#callSite, content, isCutOff);
    }
    if (!whole) return content;
    const shown = this.#stream?.text ?? "";
    // What a critical plugin holds where the output limit fell may be half a secret. It is dropped, so a
    // continuation writes it again whole, unless it is all the text that there is.
    const dropsHeld = isCutOff && this.#isGuarded;
    let rest = await this.#pass(whole.slice(seen.length), !dropsHeld);
    if (dropsHeld && isBlank(shown + rest)) rest += await this.#pass("", true);
    const text = shown + rest;
    if (this.#received) this.#stream?.show({ type: "text_delta", text: rest });
    return text === whole ? content : withText(content, text);
  }

  close(): void {
    this.#unlink();
    if (this.#draining) this.#controller.abort();
  }

  async #drain(stream: ReplyStream): Promise<void> {
    try {
      // Lets the other deltas of the same network packet join the first.
      await Promise.resolve();
      for (let delta = this.#queue.shift(); delta; delta = this.#queue.shift()) {
        if (delta.type === "text_delta") delta.text = await this.#pass(this.#whole(delta.text), false);
        if (!this.signal.aborted) stream.show(delta);
      }
    } catch (thrown) {
      this.failure = thrown;
      this.#controller.abort();
    }
    this.#draining = null;
  }

  #whole(arrived: string): string {
    const text = this.#half + arrived;
    this.#half = /[\ud800-\udbff]$/.test(text.slice(-1)) ? text.slice(-1) : "";
    return text.slice(0, text.length - this.#half.length).toWellFormed();
  }
}

/** Deltas do not say which block they are of, so all from the first change on goes in that change's block. */
function withText(content: readonly ContentBlock[], text: string): readonly ContentBlock[] {
  const last = content.findLastIndex(({ type }) => type === "text");
  let rest = text;
  const blocks = content.flatMap((block, index): ContentBlock[] => {
    if (block.type !== "text") return [block];
    const isIntact =
      index < last &&
      !isBlank(block.text) &&
      rest.startsWith(block.text) &&
      !isBlank(rest.slice(block.text.length));
    const own = isIntact ? block.text : rest;
    rest = rest.slice(own.length);
    if (own === block.text) return [block];
    // Vendor data, such as a citation, may quote the text that was changed.
    return own ? [textBlock(own)] : [];
  });
  return Object.freeze(blocks);
}
