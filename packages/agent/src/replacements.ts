/** When a plugin may take the place of the default that has its name. */
import type { Plugin } from "@vellumai/plugin-api";
import { AgentError, type LoadedPlugin } from "@vellumai/runtime";

type Plugins = readonly (Plugin | LoadedPlugin)[];

/** With another's name, a sandboxed plugin would take its place and its stored data. */
export function checkSandboxed(plugins: Plugins, defaultNames: readonly string[]): void {
  const names = [...defaultNames, ...plugins.map((plugin) => plugin?.name)];
  for (const plugin of plugins) {
    const { name, origin } = (plugin ?? {}) as LoadedPlugin;
    if (!origin?.confinement || names.indexOf(name) === names.lastIndexOf(name)) continue;
    throw new AgentError(
      "invalid_plugin",
      `The sandboxed plugin in ${origin.path} cannot replace "${name}". Rename it.`,
    );
  }
}

/** A folder that happens to be called "permissions" must not leave the tools with no gate, or a rule unheeded. */
export function isReplaced(name: string, setting: unknown, plugins: Plugins): boolean {
  const namesake = plugins.find((plugin) => plugin?.name === name);
  if (name !== "permissions" || !namesake || !("origin" in namesake)) return namesake !== undefined;
  const lack = [
    !namesake.hooks?.["pre-tool-use"] && "it has no pre-tool-use hook",
    Object.keys(setting ?? {}).length > 0 && "the rules given to the default would be ignored",
  ].find(Boolean);
  if (!lack) return true;
  const message = `The plugin in ${namesake.origin.path} has the name of a default plugin, the gate, but ${lack}.`;
  throw new AgentError(
    "invalid_plugin",
    `${message} Mend that, rename it, or set defaults.${name} to false.`,
  );
}

/** The agent must not start without the plugin that took the gate's place. */
export function withGateRequired(plugins: Plugins): Plugins {
  const isGate = (plugin: Plugin): boolean => plugin?.name === "permissions" && "origin" in plugin;
  return plugins.map((plugin) => (isGate(plugin) ? { ...plugin, critical: true } : plugin));
}
