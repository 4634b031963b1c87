import type { ModelSettings } from "@vellumai/plugin-api";
import { type Effort, effortOf, type Metadata, thinkingBudget } from "@vellumai/provider-kit";
import type { Dialect } from "./dialect.js";

/** The `thinking` setting, in the terms of the model's vendor. Only V4 has a common `reasoning` option. */
export function thinkingOptions(
  thinking: ModelSettings["thinking"],
  { family, isV4 }: Dialect,
): { reasoning?: Effort; providerOptions?: Metadata } {
  if (thinking === undefined) return {};
  const hasBudget = typeof thinking === "object";
  const budgetTokens = thinkingBudget(thinking);
  const effort = effortOf(thinking);

  if (isV4 && (!hasBudget || family === "openai")) return { reasoning: effort };
  if (family === "anthropic") {
    const config = budgetTokens > 0 ? { type: "enabled", budgetTokens } : { type: "disabled" };
    return { providerOptions: { anthropic: { thinking: config } } };
  }
  if (family === "google") {
    const thinkingConfig = { thinkingBudget: budgetTokens, includeThoughts: budgetTokens > 0 };
    return { providerOptions: { google: { thinkingConfig } } };
  }
  const config = { reasoningEffort: effort };
  return { providerOptions: { openai: config, openaiCompatible: config } };
}
