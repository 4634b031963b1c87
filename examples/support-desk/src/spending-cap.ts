import type { Plugin, PluginStore, RunScope } from "@vellumai/agent";

/**
 * Stops a tenant's model calls once it has used its tokens for the month. Subagents and summaries count
 * too. Calls that are already under way finish, so the total can pass the cap by that much.
 */
export function spendingCap(tokensPerMonth: number): Plugin {
  let store: PluginStore;
  // The key names no user, so erasing one gives the tenant nothing back.
  const keyOf = ({ metadata }: RunScope): string =>
    `${metadata.tenant}/${new Date().toISOString().slice(0, 7)}`;

  return {
    name: "spending-cap",
    // If the count cannot be read or written, the turn ends and nothing is spent uncounted.
    critical: true,
    hooks: {
      init({ host }) {
        store = host.store;
      },
      async "pre-model-call"(ctx) {
        const spent = Number((await store.get(keyOf(ctx.scope)))?.value ?? 0);
        if (spent >= tokensPerMonth) ctx.abortReason = "This tenant has used its tokens for the month.";
      },
      async "post-model-call"({ scope, usage }) {
        const key = keyOf(scope);
        // Compare-and-set, since other conversations and other processes add to the same count.
        for (let isCounted = false; !isCounted; ) {
          const entry = await store.get(key);
          const value = Number(entry?.value ?? 0) + usage.inputTokens + usage.outputTokens;
          isCounted = await store.write([{ key, value, ifVersion: entry?.version ?? null }]);
        }
      },
    },
  };
}
