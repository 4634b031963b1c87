import type { Host, Plugin, PluginHooks } from "@vellumai/plugin-api";
import { CONFINED, checkOptions, type McpAccess, type McpOptions } from "./options.js";
import { readPluginServers } from "./plugin-files.js";
import type { Running } from "./start.js";

export type {
  HttpServerConfig,
  McpAccess,
  McpOptions,
  McpServerConfig,
  McpServerStatus,
  McpUser,
  OAuthConfig,
  PluginFolder,
  StdioServerConfig,
} from "./options.js";
export { readPluginServers, type ServerProblem } from "./plugin-files.js";

export type McpPlugin = Plugin & McpAccess;

/** Offers the tools of MCP servers. The client is loaded only if a server is configured. */
export default function mcp(options: McpOptions = {}): McpPlugin {
  checkOptions(options);
  const { name = "mcp", confinement } = options;
  const { servers, problems } = readPluginServers(options.pluginFolders ?? [], options.mcpServers);
  const enabled = Object.entries(servers)
    .filter(([, config]) => !config.disabled)
    .map(([server, config]) => [server, { [CONFINED]: confinement, ...config }] as const);
  const running = new Map<Host, Running>();
  const latest = (): Running => {
    const found = [...running.values()].at(-1);
    if (!found)
      throw new Error("No MCP server is running. Configure one, and give this plugin to a runtime.");
    return found;
  };

  const hooks: PluginHooks = {
    async init(ctx) {
      for (const { file, message } of problems) ctx.logger.warn({ file }, `${file}: ${message}`);
      if (enabled.length === 0) return;
      if (ctx.tenantId !== null && enabled.some(([, config]) => !config[CONFINED])) {
        throw new Error("A tenant's MCP servers must be confined. Use tenantMcp from @vellumai/agent.");
      }
      const { Running } = await import("./start.js");
      ctx.signal.throwIfAborted();
      const started = new Running(enabled, options, ctx);
      await started.start(ctx);
      if (!ctx.signal.aborted) running.set(ctx.host, started);
    },
    "turn-begin": (ctx) => running.get(ctx.host)?.beginRun(ctx),
    "pre-model-call": (ctx) => running.get(ctx.host)?.prepareCall(ctx),
    async shutdown({ host }) {
      const started = running.get(host);
      running.delete(host);
      await started?.close();
    },
  };
  return {
    name,
    hooks: enabled.length + problems.length > 0 ? hooks : {},
    servers: async (user = {}) => (enabled.length > 0 ? latest().servers(user) : []),
    prompt: async (server, prompt, values = {}, user = {}) => latest().prompt(server, prompt, values, user),
    signIn: async (server, user) => latest().signIn(server, user),
    signOut: async (server, user = {}) => latest().signOut(server, user),
  };
}
