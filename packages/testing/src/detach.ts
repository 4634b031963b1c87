import type { HookFunction, InitContext, Plugin } from "@vellumai/plugin-api";
import type { LoadedPlugin } from "@vellumai/runtime";

/**
 * Makes a directory plugin an ordinary one with the same config. It then gets a temporary storage folder
 * instead of its real data, and a failure to start is an error instead of a skip.
 */
export function detach(plugin: Plugin | LoadedPlugin): Plugin {
  if (!("origin" in plugin)) return plugin;
  const { origin, hooks, ...rest } = plugin;
  const init: HookFunction<InitContext> = (context) => hooks?.init?.({ ...context, config: origin.config });
  return { ...rest, hooks: { ...hooks, init } };
}
