import type { InitContext } from "@vellumai/plugin-api";
import { Offer } from "./offer.js";
import type { McpOptions, McpServerConfig } from "./options.js";
import { startServer } from "./server.js";

/** The servers of one runtime. */
export interface Running {
  readonly offer: Offer;
  close(): Promise<void>;
}

/** Starts every server, and waits a while for their tools. */
export async function startAll(
  configs: readonly (readonly [string, McpServerConfig])[],
  { startupWaitMs = 5_000, retryDelayMs = 1_000 }: McpOptions,
  { host, logger, signal }: InitContext,
): Promise<Running> {
  signal.throwIfAborted();
  const offer = new Offer(host, logger);
  const servers = configs.map(([name, config]) => startServer(name, config, retryDelayMs, offer, logger));
  const close = async (): Promise<void> => void (await Promise.all(servers.map((server) => server.close())));
  const waiting = new Set(servers.map(({ name }) => name));
  const starts = servers.map(({ name, started }) => started.then(() => waiting.delete(name)));

  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, startupWaitMs);
    signal.addEventListener("abort", resolve);
  });
  await Promise.race([Promise.all(starts), timeUp]);
  clearTimeout(timer);

  // A failed `init` gets no `shutdown`, and must leave no process behind.
  if (signal.aborted) await close();
  else offer.open();
  for (const server of signal.aborted ? [] : waiting) {
    logger.warn({ server }, `The MCP server "${server}" is slow to start; its tools will join when it has.`);
  }
  return { offer, close };
}
