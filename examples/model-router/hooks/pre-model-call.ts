import type { PreModelCallContext } from "@vellumai/plugin-api";
import { configs, easyRuns } from "../state.js";

export default function preModelCall(ctx: PreModelCallContext): void {
  const config = configs.get(ctx.host);
  // The caller's own choice stands, and so does a failover.
  if (!config || ctx.modelProfile !== null || ctx.isFailover) return;
  if (ctx.callSite === "compactionAgent" || easyRuns.has(ctx.scope)) {
    ctx.modelProfile = config.cheapProfile;
    ctx.broadcast({ routedTo: config.cheapProfile });
  }
}
