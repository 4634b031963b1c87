import { defineTool, type ToolDefinition } from "@vellumai/agent";
import { z } from "zod";
import type { Shop } from "./shop.js";

/** The caller comes from `scope`, never from the input, so no prompt can reach another customer's orders. */
export function deskTools(shop: Shop): ToolDefinition[] {
  return [
    defineTool({
      name: "my_orders",
      description: "Lists the customer's orders.",
      input_schema: z.object({}),
      defaultRiskLevel: "low",
      execute: (_, { scope }) => ({
        content: shop.ordersOf(scope.userId).map(({ id, item, cents }) => ({ id, item, cents })),
      }),
    }),

    defineTool({
      name: "refund",
      description: "Refunds one of the customer's orders, once a manager agrees.",
      input_schema: z.object({ orderId: z.string() }),
      defaultRiskLevel: "high",
      // Safe to run again after a crash, because the shop pays once for each key.
      idempotent: true,
      execute({ orderId }, { scope, idempotencyKey }) {
        const order = shop.ordersOf(scope.userId).find(({ id }) => id === orderId);
        if (order && shop.refund(order, idempotencyKey)) return `Refunded ${order.cents} cents.`;
        return { content: `${orderId} is not an order that can be refunded.`, isError: true };
      },
    }),

    defineTool({
      name: "ask_handbook",
      description: "Has a researcher answer a question about the shop's policies.",
      input_schema: z.object({ question: z.string() }),
      defaultRiskLevel: "low",
      execute: ({ question }, { spawn }) =>
        spawn({ prompt: `Answer from the handbook: ${question}`, tools: ["mcp__handbook__look_up"] }),
    }),
  ];
}
