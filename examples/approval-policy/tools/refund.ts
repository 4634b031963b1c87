import type { ToolDefinition } from "@vellumai/plugin-api";

export default {
  description: "Pretends to refund an amount to the customer.",
  input_schema: {
    type: "object",
    properties: { amount: { type: "number", exclusiveMinimum: 0 } },
    required: ["amount"],
  },
  defaultRiskLevel: "low",
  execute: ({ amount }) => `Refunded ${amount}.`,
} satisfies ToolDefinition<{ amount: number }>;
