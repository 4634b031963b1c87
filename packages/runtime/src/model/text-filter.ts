import type { Completion, ContentBlock } from "@vellumai/plugin-api";
import { HoldBack } from "../hooks/hold-back.js";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { isCutOff } from "../log/turn.js";
import { onAbort } from "../waiting/cancellation.js";
import { deferredBy, type ModelCall } from "./call.js";
import type { Delta, ReplyStream } from "./stream.js";

/** Passes one attempt at a reply through `model-text`, and shows only what comes out of the last plugin. */
export class TextFilter {
  readonly #stream: ReplyStream | undefined;
  readonly #controller = new AbortController();
  readonly #unlink: () => void;
  readonly #isGuarded: boolean;
  #chain: HoldBack;
  #received = "";

  constructor(private readonly call: ModelCall) {
    this.#stream = liveStream(call);
    this.#unlink = onAbort(call.caller.signal, () => this.#controller.abort());
    this.#isGuarded = call.caller.pipeline.isGuarded("model-text");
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
  async finish(reply: Completion): Promise<Completion> {
    const { content, stopReason } = reply;
    await this.#chain.settle();
    const whole = textOf(content);
    if (!whole.startsWith(this.#received.toWellFormed())) {
      // The provider streamed something other than its reply, and the reply is what counts.
      this.#stream?.discard();
      this.#received = "";
      this.#chain = this.#startChain();
    }
    if (!whole && !this.#chain.held.some(Boolean)) return Object.freeze(reply);

    const { caller: site, stream, callSite } = this.call;
    const shown = this.#stream?.text ?? "";
    const unseen = whole.slice(this.#received.length);
    // Nothing carries over in a side call, so half a secret is dropped there, unless it is all the text.
    const holdsOn = isCutOff(stopReason) && (stream !== undefined || this.#isGuarded);
    let rest = await this.#chain.end(unseen, !holdsOn);
    if (holdsOn && !stream && isBlank(rest)) rest += await this.#chain.end("", true);
    if (holdsOn && stream) {
      const { held } = this.#chain;
      const release = (): Promise<string> =>
        new HoldBack({ site, name: "model-text", fields: { callSite }, held }).end("", true);
      stream.held = { pieces: held, release: this.#stream && release };
    }
    if (this.#received) this.#show({ type: "text_delta", text: rest });
    const text = shown + rest;
    const blocks = text === whole ? content : withText(whole ? content : [textBlock(text), ...content], text);
    return Object.freeze({ ...reply, content: blocks });
  }

  close(): void {
    this.#unlink();
    if (this.#chain.isBusy) this.#controller.abort();
  }

  #startChain(): HoldBack {
    const { caller, callSite, stream } = this.call;
    return new HoldBack({
      site: { pipeline: caller.pipeline, scope: caller.scope, ids: caller.ids, signal: this.signal },
      name: "model-text",
      fields: { callSite },
      show: (text) => this.#show({ type: "text_delta", text }),
      onFailure: () => this.#controller.abort(),
      held: stream?.carried?.pieces,
    });
  }

  #show(delta: Delta): void {
    if (!this.signal.aborted) this.#stream?.show(delta);
  }
}

/** Where the reply is shown as it arrives, unless a plugin has deferred it. */
export function liveStream(call: ModelCall): ReplyStream | undefined {
  return deferredBy(call).length > 0 ? undefined : call.stream;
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
