import type { ToolCall } from "@vellumai/plugin-api";
import { type HoldBack, holdBack } from "../../hooks/hold-back.js";
import type { Run } from "../run.js";

/** One attempt's progress, on its way through `tool-output` to listeners. */
export class Progress {
  readonly #run: Run;
  readonly #call: ToolCall;
  #pass: HoldBack | undefined;
  #isOpen: boolean;
  #waiting = "";
  #draining: Promise<void> | undefined;
  #failure: unknown;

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

  /** Chunks that arrive while the chain is busy are joined. */
  readonly show = (chunk: string): void => {
    const { pipeline, scope } = this.#run;
    if (!this.#isOpen) return;
    if (pipeline.has("tool-output")) {
      this.#pass ??= holdBack(this.#run, "tool-output", {
        conversationId: scope.conversationId,
        scope,
        call: this.#call,
      });
      this.#waiting += chunk;
      this.#draining ??= this.#drain(this.#pass);
    } else {
      this.#emit(chunk);
    }
  };

  /** Ends the stream. What is held back is let go only if it `isWhole`. Throws if a critical plugin failed. */
  async close(isWhole: boolean): Promise<void> {
    this.#isOpen = false;
    await this.#draining;
    if (this.#failure) throw this.#failure;
    if (this.#pass && isWhole) this.#emit(await this.#pass(this.#waiting.toWellFormed(), true));
  }

  async #drain(pass: HoldBack): Promise<void> {
    try {
      do {
        // The first half of a character waits for the second.
        const text = this.#waiting.replace(/[\ud800-\udbff]$/, "");
        this.#waiting = this.#waiting.slice(text.length);
        this.#emit(await pass(text.toWellFormed(), false));
      } while (!/^[\ud800-\udbff]?$/.test(this.#waiting));
    } catch (thrown) {
      this.#failure = thrown;
      this.#isOpen = false;
    }
    this.#draining = undefined;
  }

  #emit(text: string): void {
    const { ids, signal } = this.#run;
    if (!text || signal.aborted) return;
    this.#run.emit(Object.freeze({ type: "tool_output", ...ids, toolUseId: this.#call.id, text }));
  }
}
