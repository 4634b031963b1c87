import type { ModelSettings } from "@vellumai/plugin-api";

export type Effort = "none" | "low" | "medium" | "high";
type Thinking = NonNullable<ModelSettings["thinking"]>;

const USUAL_BUDGET = 8_192;

/** The `thinking` setting, for vendors that take a number of tokens. 0 is off. */
export function thinkingBudget(thinking: Thinking): number {
  return typeof thinking === "object" ? thinking.budgetTokens : thinking ? USUAL_BUDGET : 0;
}

/** The `thinking` setting, for vendors that take a word. */
export function effortOf(thinking: Thinking): Effort {
  const budget = thinkingBudget(thinking);
  if (budget <= 0) return "none";
  if (budget <= USUAL_BUDGET / 2) return "low";
  return budget <= USUAL_BUDGET * 2 ? "medium" : "high";
}
