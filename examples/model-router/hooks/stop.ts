import type { StopContext } from "@vellumai/plugin-api";
import { easyRuns } from "../state.js";

export default function stop(ctx: StopContext): void {
  easyRuns.delete(ctx.scope.runId);
}
