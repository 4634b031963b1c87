import type { Plugin } from "@vellumai/agent";
import type { Shop } from "./shop.js";

export function managersOf(tenant: unknown): string {
  return `managers:${tenant}`;
}

/** Makes each refund wait for a manager of the customer's tenant. */
export function refundApproval(shop: Shop): Plugin {
  return {
    name: "refund-approval",
    hooks: {
      "pre-tool-use"(ctx) {
        if (ctx.call.name !== "refund") return;
        const order = shop.ordersOf(ctx.scope.userId).find(({ id }) => id === ctx.call.input.orderId);
        ctx.decision = order
          ? {
              type: "defer",
              reason: `A refund of ${order.cents} cents needs a manager.`,
              approver: managersOf(ctx.scope.metadata.tenant),
            }
          : { type: "forbid", reason: "The customer has no such order." };
      },
    },
  };
}
