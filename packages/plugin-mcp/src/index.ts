import type { Host, Plugin, PluginHooks } from "@vellumai/plugin-api";
import { checkOptions, type McpOptions } from "./options.js";
import { readPluginServers } from "./plugin-files.js";
import type { Running } from "./start.js";

export type {
  HttpServerConfig,
  McpOptions,
  McpServerConfig,
  PluginFolder,
  StdioServerConfig,
} from "./options.js";
export { readPluginServers, type ServerProblem } from "./plugin-files.js";

/** Offers the tools of MCP servers. The client is loaded only if a server is configured. */
export default function mcp(options: McpOptions = {}): Plugin {
  checkOptions(options);
  const { servers, problems } = readPluginServers(options.pluginFolders ?? [], options.mcpServers);
  const enabled = Object.entries(servers).filter(([, config]) => !config.disabled);
  const running = new WeakMap<Host, Running>();

  const hooks: PluginHooks = {
    async init(ctx) {
      for (const { file, message } of problems) ctx.logger.warn({ file }, `${file}: ${message}`);
      if (enabled.length === 0) return;
      const { startAll } = await import("./start.js");
      running.set(ctx.host, await startAll(enabled, options, ctx));
    },
    "pre-model-call"(ctx) {
      const instructions = running.get(ctx.host)?.offer.instructions;
      // A call with no tools, such as a summary, has no use for them.
      if (!instructions || ctx.toolNames.length === 0) return;
      ctx.systemPrompt = ctx.systemPrompt ? `${ctx.systemPrompt}\n\n${instructions}` : instructions;
    },
    shutdown: ({ host }) => running.get(host)?.close(),
  };
  return { name: "mcp", hooks: enabled.length + problems.length > 0 ? hooks : {} };
}
