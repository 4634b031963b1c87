import type { ModelSettings } from "@vellumai/plugin-api";
import { claudeLimits, type Effort, effortOf, type Metadata, thinkingBudget } from "@vellumai/provider-kit";
import type { Dialect } from "./dialect.js";

interface ThinkingOptions {
  reasoning?: Effort;
  providerOptions?: Metadata;
  /** Replaces the setting of that name. */
  maxOutputTokens?: number;
}

/** The `thinking` setting, in the terms of the model's vendor. Only V4 has a common `reasoning` option. */
export function thinkingOptions(settings: ModelSettings, dialect: Dialect): ThinkingOptions {
  const { thinking } = settings;
  const { family, isV4, api, rules } = dialect;
  if (thinking === undefined) return {};
  const hasBudget = typeof thinking === "object";
  const budgetTokens = thinkingBudget(thinking);
  const effort = effortOf(thinking);
  // Without a summary, nothing streams while the model reasons.
  const wantsSummary =
    thinking && api.endsWith(".responses") && settings.providerOptions?.http?.reasoningSummary !== false;
  const summary = wantsSummary ? { reasoningSummary: "auto" } : undefined;

  if (isV4 && (!hasBudget || family === "openai"))
    return { reasoning: effort, providerOptions: summary && { openai: summary } };
  if (family === "anthropic") {
    const { maxTokens, budget } = claudeLimits(settings, rules);
    if (budget === 0) return { providerOptions: forClaude(dialect, { type: "disabled" }) };
    if (rules.thinksAdaptively) {
      const providerOptions = forClaude(dialect, { type: "adaptive", display: "summarized" }, effort);
      return { providerOptions, maxOutputTokens: maxTokens };
    }
    // The packages add the budget to the cap themselves.
    const providerOptions = forClaude(dialect, { type: "enabled", budgetTokens: budget });
    return { providerOptions, maxOutputTokens: maxTokens - budget };
  }
  if (family === "google") {
    const thinkingConfig = { thinkingBudget: budgetTokens, includeThoughts: budgetTokens > 0 };
    return { providerOptions: { google: { thinkingConfig } } };
  }
  const config = { reasoningEffort: effort };
  return { providerOptions: { openai: { ...config, ...summary }, openaiCompatible: config } };
}

function forClaude({ isConverse }: Dialect, thinking: object, effort?: Effort): Metadata {
  return isConverse
    ? { bedrock: { reasoningConfig: { ...thinking, maxReasoningEffort: effort } } }
    : { anthropic: { thinking, effort } };
}
