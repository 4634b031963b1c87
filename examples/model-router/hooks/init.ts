import type { InitContext } from "@vellumai/plugin-api";
import { config } from "../state.js";

export default function init(ctx: InitContext): void {
  Object.assign(config, ctx.config);
  if (!ctx.host.profiles.some(({ key }) => key === config.cheapProfile)) {
    ctx.logger.warn(`There is no profile "${config.cheapProfile}", so nothing will be routed.`);
  }
}
