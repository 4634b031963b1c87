import type { InitContext } from "@vellumai/plugin-api";
import { type Config, configs } from "../state.js";

export default function init(ctx: InitContext): void {
  const config = ctx.config as Config;
  configs.set(ctx.host, config);
  if (!ctx.host.profiles.some(({ key }) => key === config.cheapProfile)) {
    ctx.logger.warn(`There is no profile "${config.cheapProfile}", so nothing will be routed.`);
  }
}
