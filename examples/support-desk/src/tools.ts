import { defineTool, type ToolDefinition } from "@vellumai/agent";
import { fromAiSdkTools } from "@vellumai/provider-ai-sdk";
import { tool } from "ai";
import { z } from "zod";
import { dollars, EXPRESS_PICKUP_CENTS } from "./money.js";
import type { Shop } from "./shop.js";

/** The caller comes from `scope`, never from the input, so no prompt can reach another customer's orders. */
export async function deskTools(shop: Shop): Promise<ToolDefinition[]> {
  const track_parcel = tool({
    description: "Asks the carrier where a parcel is.",
    inputSchema: z.object({ orderId: z.string() }),
    async *execute() {
      yield "Asking the carrier…";
      yield await shop.askCarrier();
    },
  });
  const adapted = await fromAiSdkTools({ track_parcel });

  return [
    // Being idempotent, it runs again if the server dies under it.
    ...adapted.map((each) => ({ ...each, defaultRiskLevel: "low" as const, idempotent: true })),
    defineTool({
      name: "my_orders",
      description: "Lists the customer's orders.",
      input_schema: z.object({}),
      defaultRiskLevel: "low",
      execute: (_, { scope }) => shop.ordersOf(scope).map(({ id, item, cents }) => ({ id, item, cents })),
    }),
    defineTool({
      name: "ask_for_address",
      description: "Shows the customer a form for the address of a pickup, and gives what they enter.",
      input_schema: z.object({}),
      defaultRiskLevel: "low",
      client: true,
    }),
    defineTool({
      name: "book_pickup",
      description: `Books a courier to collect a return. An express one costs ${dollars(EXPRESS_PICKUP_CENTS)}.`,
      input_schema: z.object({ isExpress: z.boolean() }),
      defaultRiskLevel: "low",
      needsApproval: ({ isExpress }) => isExpress,
      execute: ({ isExpress }) => `The courier comes ${isExpress ? "today" : "next week"}.`,
    }),
    defineTool({
      name: "refund",
      description: "Refunds all or part of one of the customer's orders, once a manager agrees.",
      input_schema: z.object({ orderId: z.string(), cents: z.int().positive() }),
      idempotent: true,
      execute: ({ orderId, cents }, { idempotencyKey }) =>
        shop.refund(orderId, cents, idempotencyKey)
          ? `Refunded ${dollars(cents)}.`
          : new Error("It was refunded before."),
    }),
    defineTool({
      name: "ask_handbook",
      description: "Has a researcher answer a question about the shop's policies.",
      input_schema: z.object({ question: z.string() }),
      defaultRiskLevel: "low",
      execute: ({ question: prompt }, { spawn }) =>
        spawn({ prompt, systemPrompt: "Answer from the handbook.", tools: ["mcp__handbook__look_up"] }),
    }),
  ];
}
