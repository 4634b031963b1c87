import type { PreModelCallContext } from "@vellumai/plugin-api";
import { configs } from "../state.js";

export default async function preModelCall(ctx: PreModelCallContext): Promise<void> {
  const config = configs.get(ctx.host);
  // The caller's own choice stands, and so does a failover.
  if (!config || ctx.modelProfile !== null || ctx.isFailover) return;
  const easyTurn = ctx.scope && (await ctx.host.store.get(ctx.scope.conversationId));
  if (ctx.callSite === "compactionAgent" || (easyTurn && easyTurn.value === ctx.scope.turnId)) {
    ctx.modelProfile = config.cheapProfile;
    ctx.broadcast({ routedTo: config.cheapProfile });
  }
}
