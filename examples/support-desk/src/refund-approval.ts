import type { Plugin } from "@vellumai/agent";
import type { Shop } from "./shop.js";

/** Makes each refund wait for a manager of the customer's tenant. An amount that they edit is checked again. */
export function refundApproval(shop: Shop): Plugin {
  return {
    name: "refund-approval",
    hooks: {
      "pre-tool-use"(ctx) {
        const { name, input } = ctx.call;
        if (name !== "refund") return;
        const order = shop.ordersOf(ctx.scope.userId).find(({ id }) => id === input.orderId);
        ctx.decision =
          order && Number(input.cents) <= order.cents
            ? { type: "defer", reason: "It is a refund.", approver: `managers:${ctx.scope.context.tenant}` }
            : { type: "forbid", reason: "The customer has no such order, or paid less for it." };
      },
    },
  };
}
