import type { ToolCall } from "@vellumai/plugin-api";
import { HoldBack } from "../../hooks/hold-back.js";
import type { BoundHook } from "../../hooks/pipeline.js";
import type { Run } from "../run.js";
import type { Show } from "./output.js";

/** One attempt's progress, on its way through `tool-output` to listeners. */
export class Progress {
  #chain: HoldBack | undefined;
  #isOpen: boolean;

  constructor(
    private readonly run: Run,
    private readonly call: ToolCall,
  ) {
    const { chains } = run.pipeline;
    const vetsProgress = ({ plugin }: BoundHook): boolean =>
      chains["tool-output"].some((hook) => hook.plugin === plugin);
    // Progress must not carry past a critical plugin what it takes out of the result.
    this.#isOpen = chains["post-tool-use"].every((hook) => !hook.failsClosed || vetsProgress(hook));
  }

  readonly show: Show = (chunk) => {
    if (!this.#isOpen) return;
    const { run: site, call } = this;
    if (!site.pipeline.has("tool-output")) return this.#emit(chunk);
    this.#chain ??= new HoldBack({ site, name: "tool-output", fields: { call }, show: this.#emit });
    this.#chain.write(chunk);
  };

  /** Ends the stream. What is held back is let go only if it `isWhole`. Throws if a critical plugin failed. */
  async close(isWhole: boolean): Promise<void> {
    this.#isOpen = false;
    await this.#chain?.settle();
    if (this.#chain && isWhole) this.#emit(await this.#chain.end("", true));
  }

  readonly #emit: Show = (text) => {
    const { ids, signal, engine } = this.run;
    if (!text || signal.aborted) return;
    engine.emit(Object.freeze({ type: "tool_output", ...ids, toolUseId: this.call.id, text }));
  };
}
