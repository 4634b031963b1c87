import type { Plugin } from "@vellumai/agent";

/** In a tenant's turn, the store is that tenant's. The key names no user, so erasing one gives nothing back. */
const thisMonth = (): string => new Date().toISOString().slice(0, 7);

/** Refuses a tenant's model calls once it has spent its dollars for the month. Those under way finish. */
export function spendingCap(usdPerMonth: number): Plugin {
  return {
    name: "spending-cap",
    critical: true,
    hooks: {
      async "pre-model-call"(ctx) {
        const spent = Number((await ctx.host.store.get(thisMonth()))?.value ?? 0);
        if (spent >= usdPerMonth) ctx.refusal = "This shop has used its support budget for the month.";
      },
    },
    // It sees every attempt: those of subagents and summaries, and those that were stopped halfway.
    async instrument(operation, next, { store }) {
      const { usage } = await next();
      if (operation.type !== "model" || !usage?.costUsd) return;
      const key = thisMonth();
      // Compare-and-set, since others add to the same sum.
      for (let isCounted = false; !isCounted; ) {
        const entry = await store.get(key);
        const value = Number(entry?.value ?? 0) + usage.costUsd;
        isCounted = await store.write([{ key, value, ifVersion: entry?.version ?? null }]);
      }
    },
  };
}
