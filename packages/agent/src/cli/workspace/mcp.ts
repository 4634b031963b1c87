import type { McpPlugin } from "@vellumai/plugin-mcp";
import { DEFAULT_NAMES, type DefaultPluginOptions, defaultPlugins } from "../../default-plugins.js";
import type { Workspace } from "./workspace.js";

/** Builds the default MCP plugin, if it is on, so that the command can keep hold of it. */
export async function mcpFor(
  { config }: Workspace,
  { defaults, plugins }: DefaultPluginOptions,
): Promise<McpPlugin | undefined> {
  const others = Object.fromEntries(DEFAULT_NAMES.map((name) => [name, false]));
  const options = { defaults: { ...others, mcp: defaults?.mcp }, mcpServers: config.mcpServers, plugins };
  return (await defaultPlugins(options as DefaultPluginOptions))[0] as McpPlugin | undefined;
}
