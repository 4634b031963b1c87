import type { Plugin } from "@vellumai/agent";
import { dollars } from "./money.js";
import type { Shop } from "./shop.js";

/** Makes each refund wait for a manager. An amount that they edit is checked again. */
export function refundApproval(shop: Shop): Plugin {
  return {
    name: "refund-approval",
    hooks: {
      "pre-tool-use"(ctx) {
        const { name, input } = ctx.call;
        if (name !== "refund") return;
        const order = shop.ordersOf(ctx.scope).find(({ id }) => id === input.orderId);
        if (!order) ctx.decision = { type: "forbid", reason: "The customer has no such order." };
        else if (Number(input.cents) > order.cents) {
          ctx.decision = { type: "forbid", reason: "That is more than was paid." };
        } else
          ctx.decision = {
            type: "defer",
            reason: `The customer paid ${dollars(order.cents)}.`,
            approver: "manager",
          };
      },
    },
  };
}
