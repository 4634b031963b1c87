import type { ModelSettings } from "@vellumai/plugin-api";
import type { Dialect } from "./dialect.js";
import type { Metadata } from "./metadata.js";

type Effort = "none" | "low" | "medium" | "high";

const USUAL_BUDGET = 8_192;

/** The `thinking` setting, in the terms of the model's vendor. Only V4 has a common `reasoning` option. */
export function thinkingOptions(
  thinking: ModelSettings["thinking"],
  { family, isV4 }: Dialect,
): { reasoning?: Effort; providerOptions?: Metadata } {
  if (thinking === undefined) return {};
  const hasBudget = typeof thinking === "object";
  const budgetTokens = hasBudget ? thinking.budgetTokens : thinking ? USUAL_BUDGET : 0;
  const effort = effortOf(budgetTokens);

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

function effortOf(budgetTokens: number): Effort {
  if (budgetTokens <= 0) return "none";
  if (budgetTokens <= USUAL_BUDGET / 2) return "low";
  return budgetTokens <= USUAL_BUDGET * 2 ? "medium" : "high";
}
