import type { ToolCall } from "@vellumai/plugin-api";
import { HoldBack } from "../../hooks/hold-back.js";
import type { Run } from "../run.js";

/** One attempt's progress, on its way through `tool-output` to listeners. */
export class Progress {
  readonly #run: Run;
  readonly #call: ToolCall;
  #chain: HoldBack | undefined;
  #isOpen: boolean;

  constructor(run: Run, call: ToolCall) {
    const { chains } = run.pipeline;
    this.#run = run;
    this.#call = call;
    // Progress must not carry past a critical plugin what it takes out of the result.
    this.#isOpen = chains["post-tool-use"].every(
      ({ plugin, failsClosed }) =>
        !failsClosed || chains["tool-output"].some((hook) => hook.plugin === plugin),
    );
  }

  readonly show = (chunk: string): void => {
    if (!this.#isOpen) return;
    if (this.#run.pipeline.has("tool-output")) {
      const show = (text: string): void => this.#emit(text);
      this.#chain ??= new HoldBack(this.#run, "tool-output", { call: this.#call }, { show });
      this.#chain.write(chunk);
    } else {
      this.#emit(chunk);
    }
  };

  /** Ends the stream. What is held back is let go only if it `isWhole`. Throws if a critical plugin failed. */
  async close(isWhole: boolean): Promise<void> {
    this.#isOpen = false;
    await this.#chain?.settle();
    if (this.#chain && isWhole) this.#emit(await this.#chain.end("", true));
  }

  #emit(text: string): void {
    const { ids, signal } = this.#run;
    if (!text || signal.aborted) return;
    this.#run.emit(Object.freeze({ type: "tool_output", ...ids, toolUseId: this.#call.id, text }));
  }
}
