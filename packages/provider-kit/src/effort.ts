import type { ModelSettings } from "@vellumai/plugin-api";
import type { VendorRules } from "./vendors.js";

export type Effort = "none" | "low" | "medium" | "high";
type Thinking = NonNullable<ModelSettings["thinking"]>;

const USUAL_BUDGET = 8_192;
const MIN_BUDGET = 1_024;
/** For a model of unknown name. A server that allows less says so, and is then asked for less. */
const USUAL_OUTPUT = 32_000;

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

export interface ClaudeLimits {
  /** For the reasoning and the reply together. */
  readonly maxTokens: number;
  /** 0 if the model is not to think, and otherwise less than `maxTokens`. */
  readonly budget: number;
}

/** Reasoning counts against Claude's output limit, and `maxOutputTokens` is room for the reply itself. */
export function claudeLimits(settings: ModelSettings, rules: VendorRules): ClaudeLimits {
  const stated = settings.providerOptions?.http?.outputLimit as number | undefined;
  const most = stated ?? rules.maxOutputTokens;
  const asked = thinkingBudget(settings.thinking ?? false);
  const budget = asked > 0 ? Math.max(MIN_BUDGET, asked) : 0;
  const reply = settings.maxOutputTokens ?? most ?? USUAL_OUTPUT;
  const maxTokens = Math.min(reply + budget, most ?? Number.POSITIVE_INFINITY);
  // Where both do not fit, the reply keeps up to a quarter.
  const room = maxTokens - Math.min(reply, Math.ceil(maxTokens / 4));
  return { maxTokens, budget: Math.min(budget, Math.max(MIN_BUDGET, room)) };
}
