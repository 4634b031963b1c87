// Compiled, never run. An expected error that does not arise fails the test too.
import type { Plugin, RunScope } from "./index.js";

declare module "./index.js" {
  interface CallerContext {
    tenant: string;
    seats?: number;
  }
}

export const typed: Plugin = {
  name: "typed",
  hooks: {
    "user-input": ({ context }) => ({ refusal: context.tenant.toUpperCase() }),
    "pre-model-call": ({ scope }) => ({ systemPrompt: scope.context.seats?.toFixed() ?? null }),
  },
  tools: [{ execute: (_, { scope }) => scope.context.tenant.trim() }],
};

// This is also the type of `send`'s option.
export const given: RunScope["context"] = { tenant: "acme" };
// @ts-expect-error: the tenant is missing
export const missing: RunScope["context"] = { seats: 1 };
// @ts-expect-error: the tenant is no text
export const mistyped: RunScope["context"] = { tenant: 7 };
