import type { Completion, Usage } from "@vellumai/plugin-api";
import { tokensOf } from "../log/message.js";
import { blockTokens, textTokens } from "../log/tokens.js";
import { Cancelled } from "../waiting/cancellation.js";
import type { ModelCall } from "./call.js";
import { priced } from "./prices.js";
import type { Route } from "./profiles.js";
import type { Billing, ProviderEvent, RequestAdapted } from "./provider.js";
import { toUsage } from "./reply.js";

export function requestTokens({ systemPrompt, catalog, messages }: ModelCall): number {
  return textTokens(systemPrompt ?? "") + catalog.tokens + tokensOf(messages);
}

/** What one attempt costs, whether or not it gets as far as a reply. */
export class Meter {
  /** The size of the prompt, where the usage of the reply does not tell it. 0 if it is not known. */
  contextTokens: number | undefined;
  readonly #route: Route;
  readonly #call: ModelCall;
  #hasBegun = false;
  #reported: Usage | undefined;
  /** What has streamed since the vendor last reported. */
  #uncounted = "";

  constructor(route: Route, call: ModelCall) {
    this.#route = route;
    this.#call = call;
  }

  hear(event: Exclude<ProviderEvent, RequestAdapted>): void {
    this.#hasBegun = true;
    if (event.type === "usage") this.#reported = toUsage(event.usage);
    this.#uncounted = event.type === "usage" ? "" : this.#uncounted + event.text;
  }

  /** A reply that reports no tokens is estimated if the model has a price, so that it does not seem free. */
  ofReply({ usage, model, content }: Completion, billing: Billing | undefined): Usage {
    if (usage.inputTokens + usage.outputTokens > 0 || usage.costUsd) {
      const billed = priced(usage, this.#route, model, billing);
      // A vendor that runs its own tools reads the prompt again after each, and bills the sum.
      const isSum = billing?.webSearches || content.some(({ type }) => type === "server_tool_use");
      if (isSum || billed.isEstimated) this.contextTokens = isSum ? 0 : usage.inputTokens;
      return billed;
    }
    const output = content.reduce((sum, block) => sum + blockTokens(block), 0);
    const estimate = priced(this.#estimate(usage, output), this.#route, model, billing);
    return estimate.costUsd === undefined ? usage : estimate;
  }

  /** Undefined if the vendor failed before it began to answer, which is not billed. */
  ofFailure(thrown: unknown): Usage | undefined {
    if (!this.#hasBegun && !(thrown instanceof Cancelled)) return undefined;
    const reported = this.#reported;
    const isExact = reported?.inputTokens && !this.#uncounted;
    const usage = isExact ? reported : this.#estimate(reported, textTokens(this.#uncounted));
    return priced(usage, this.#route, this.#route.provider.model);
  }

  #estimate(reported: Usage | undefined, moreOutput: number): Usage {
    const { costUsd: _, inputTokens = 0, outputTokens = 0, ...cached } = reported ?? {};
    return Object.freeze({
      inputTokens: inputTokens || requestTokens(this.#call),
      outputTokens: outputTokens + moreOutput,
      ...cached,
      isEstimated: true,
    });
  }
}
