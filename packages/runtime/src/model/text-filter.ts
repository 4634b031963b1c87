import type { ContentBlock } from "@vellumai/plugin-api";
import { HoldBack } from "../hooks/hold-back.js";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { onAbort } from "../waiting/cancellation.js";
import type { ModelCall, ModelCaller } from "./call.js";
import { carriedText } from "./held-text.js";
import type { Delta, ReplyStream } from "./stream.js";

/** Passes one attempt at a reply through `model-text`, and shows only what comes out of the last plugin. */
export class TextFilter {
  readonly #caller: ModelCaller;
  readonly #call: ModelCall;
  readonly #stream: ReplyStream | undefined;
  readonly #controller = new AbortController();
  readonly #unlink: () => void;
  readonly #isGuarded: boolean;
  #chain: HoldBack;
  #received = "";

  constructor(caller: ModelCaller, call: ModelCall) {
    this.#caller = caller;
    this.#call = call;
    this.#stream = liveStream(call);
    this.#unlink = onAbort(caller.signal, () => this.#controller.abort());
    this.#isGuarded = caller.pipeline.isGuarded("model-text");
    this.#chain = this.#startChain();
  }

  /** Aborts on a cancellation, a failure or `close`. Nothing is shown after that. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Set if a critical plugin failed while the reply was streaming. */
  get failure(): unknown {
    return this.#chain.failure;
  }

  show(delta: Delta): void {
    if (!this.#stream) return;
    if (delta.type !== "text_delta") {
      // A critical plugin vets only text, so nothing else may pass it.
      if (!this.#isGuarded) this.#chain.write(() => this.#show(delta));
    } else if (delta.text) {
      this.#received += delta.text;
      this.#chain.write(delta.text);
    }
  }

  /** Gives the reply with the text that the chain let through. */
  async finish(content: readonly ContentBlock[], isCutOff: boolean): Promise<readonly ContentBlock[]> {
    await this.#chain.settle();
    const whole = textOf(content);
    if (!whole.startsWith(this.#received.toWellFormed())) {
      // The provider streamed something other than its reply, and the reply is what counts.
      this.#stream?.discard();
      this.#received = "";
      this.#chain = this.#startChain();
    }
    if (!whole && !this.#chain.held.some(Boolean)) return content;

    const { stream, callSite } = this.#call;
    const shown = this.#stream?.text ?? "";
    const unseen = whole.slice(this.#received.length);
    // Nothing carries over in a side call, so half a secret is dropped there, unless it is all the text.
    const holdsOn = isCutOff && (stream !== undefined || this.#isGuarded);
    let rest = await this.#chain.end(unseen, !holdsOn);
    if (holdsOn && !stream && isBlank(rest)) rest += await this.#chain.end("", true);
    if (holdsOn && stream) {
      const { held } = this.#chain;
      const release = () => new HoldBack(this.#caller, "model-text", { callSite }, { held }).end("", true);
      stream.held = { pieces: held, release: this.#stream && release };
    }
    if (this.#received) this.#show({ type: "text_delta", text: rest });
    const text = shown + rest;
    if (text === whole) return content;
    return withText(whole ? content : [textBlock(text), ...content], text);
  }

  close(): void {
    this.#unlink();
    if (this.#chain.isBusy) this.#controller.abort();
  }

  #startChain(): HoldBack {
    const { pipeline, scope, ids } = this.#caller;
    const { callSite, stream } = this.#call;
    return new HoldBack(
      { pipeline, scope, ids, signal: this.signal },
      "model-text",
      { callSite },
      {
        show: (text) => this.#show({ type: "text_delta", text }),
        onFailure: () => this.#controller.abort(),
        held: stream && carriedText(this.#caller),
      },
    );
  }

  #show(delta: Delta): void {
    if (!this.signal.aborted) this.#stream?.show(delta);
  }
}

/** Where the reply is shown as it arrives, unless a plugin has deferred it. */
export function liveStream({ stream, deferredBy }: ModelCall): ReplyStream | undefined {
  return deferredBy?.length ? undefined : stream;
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
