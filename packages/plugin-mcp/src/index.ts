import type { InitContext, Plugin } from "@vellumai/plugin-api";
import { checkOptions, type McpOptions } from "./options.js";
import type { Server } from "./server.js";

export type { HttpServerConfig, McpOptions, McpServerConfig, StdioServerConfig } from "./options.js";

/** Offers the tools of MCP servers. The client is loaded only if a server is configured. */
export default function mcp(options: McpOptions = {}): Plugin {
  checkOptions(options);
  const { mcpServers = {}, startupWaitMs = 5_000, retryDelayMs = 1_000 } = options;
  const enabled = Object.entries(mcpServers).filter(([, config]) => !config.disabled);
  /** The servers of each load, oldest first: on a reload, the new `init` precedes the old `shutdown`. */
  const loads: Server[][] = [];

  async function init(ctx: InitContext): Promise<void> {
    const { startServer } = await import("./server.js");
    ctx.signal.throwIfAborted();
    const servers = enabled.map(([name, config]) => startServer(name, config, retryDelayMs, ctx));
    const waiting = new Set(servers.map(({ name }) => name));
    const starts = servers.map(({ name, started }) => started.then(() => waiting.delete(name)));

    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise((resolve) => {
      timer = setTimeout(resolve, startupWaitMs);
      ctx.signal.addEventListener("abort", resolve);
    });
    await Promise.race([Promise.all(starts), timeUp]);
    clearTimeout(timer);

    // A failed `init` gets no `shutdown`, and must leave no process behind.
    if (ctx.signal.aborted) return closeAll(servers);
    loads.push(servers);
    for (const server of waiting) {
      ctx.logger.warn(
        { server },
        `The MCP server "${server}" is slow to start; its tools will join when it has.`,
      );
    }
  }

  const hooks = { init, shutdown: (): Promise<void> => closeAll(loads.shift() ?? []) };
  return { name: "mcp", hooks: enabled.length > 0 ? hooks : {} };
}

async function closeAll(servers: readonly Server[]): Promise<void> {
  await Promise.all(servers.map((server) => server.close()));
}
