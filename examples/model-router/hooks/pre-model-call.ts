import type { PreModelCallContext } from "@vellumai/plugin-api";
import { config, easyRuns } from "../state.js";

export default function preModelCall(ctx: PreModelCallContext): void {
  // The caller's own choice stands, and so does a failover.
  if (ctx.modelProfile !== null || ctx.isFailover) return;
  if (ctx.callSite === "compactionAgent" || easyRuns.has(ctx.scope.runId)) {
    ctx.modelProfile = config.cheapProfile;
    ctx.broadcast({ routedTo: config.cheapProfile });
  }
}
