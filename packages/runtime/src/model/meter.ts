import type { Completion, Usage } from "@vellumai/plugin-api";
import { tokensOf } from "../log/message.js";
import { blocksTokens, textTokens } from "../log/tokens.js";
import { NO_USAGE } from "../log/usage.js";
import { Cancelled } from "../waiting/cancellation.js";
import { countAttempt, type ModelCall } from "./call.js";
import { priced } from "./prices.js";
import type { Billing, ProviderEvent, RequestAdapted } from "./provider.js";
import { toUsage } from "./reply.js";

export function requestTokens({ systemPrompt, catalog, messages }: ModelCall): number {
  return textTokens(systemPrompt ?? "") + catalog.tokens + tokensOf(messages);
}

/** What one attempt costs, whether or not it gets as far as a reply. */
export class Meter {
  #hasBegun = false;
  #reported: Usage | undefined;
  /** What has streamed since the vendor last reported. */
  #uncounted = "";

  constructor(private readonly call: ModelCall) {}

  hear(event: Exclude<ProviderEvent, RequestAdapted>): void {
    this.#hasBegun = true;
    if (event.type === "usage") this.#reported = toUsage(event.usage);
    this.#uncounted = event.type === "usage" ? "" : this.#uncounted + event.text;
  }

  /** A reply that reports no tokens is estimated if the model has a price, so that it does not seem free. */
  countReply({ usage: reported, model, stopReason, content }: Completion, billing?: Billing): Usage {
    const isReported = reported.inputTokens + reported.outputTokens > 0 || reported.costUsd;
    const known = isReported ? reported : this.#estimate(reported, blocksTokens(content));
    const billed = priced(known, this.call.route, model, billing);
    const usage = billed.costUsd === undefined ? reported : billed;
    // A vendor that runs its own tools reads the prompt again after each, and bills the sum.
    const isSum = billing?.webSearches || content.some(({ type }) => type === "server_tool_use");
    const hidesSize = Boolean(isReported && (isSum || usage.isEstimated));
    const size = hidesSize && { contextTokens: isSum ? 0 : usage.inputTokens };
    countAttempt(this.call, { model, stopReason, usage, ...size });
    return usage;
  }

  /** Undefined if the vendor failed before it began to answer, which is not billed. */
  countFailure(thrown: unknown): Usage | undefined {
    if (!this.#hasBegun && !(thrown instanceof Cancelled)) return undefined;
    const { route } = this.call;
    const { model } = route.provider;
    const reported = this.#reported;
    const isExact = reported?.inputTokens && !this.#uncounted;
    const known = isExact ? reported : this.#estimate(reported, textTokens(this.#uncounted));
    const usage = priced(known, route, model);
    countAttempt(this.call, { model, stopReason: null, usage, isIncomplete: true });
    return usage;
  }

  #estimate(reported: Usage | undefined, moreOutput: number): Usage {
    const { costUsd: _, ...known } = reported ?? NO_USAGE;
    const inputTokens = known.inputTokens || requestTokens(this.call);
    const outputTokens = known.outputTokens + moreOutput;
    return Object.freeze({ ...known, inputTokens, outputTokens, isEstimated: true });
  }
}
