import type { PluginLogger, ToolContext, ToolOutput } from "@vellumai/plugin-api";
import type { Offer } from "./offer.js";
import type { McpServerConfig } from "./options.js";
import { type Listing, Session } from "./session.js";

const MAX_RETRY_DELAY_MS = 5 * 60_000;
/** A session that ends sooner than this counts as a failure, so a crash loop slows down. */
const STABLE_MS = 30_000;

export interface Server {
  readonly name: string;
  /** Resolves when the first attempt to connect is over, however it went. */
  readonly started: Promise<unknown>;
  close(): Promise<void>;
}

/** Keeps one server connected, and its tools in the runtime for as long as it is. */
export function startServer(
  name: string,
  config: McpServerConfig,
  retryDelayMs: number,
  offer: Offer,
  logger: PluginLogger,
): Server {
  const publish = (listing: Listing): void => offer.update({ name, config, call }, listing);
  let session: Session;
  /** The open session, or null while the server is down. */
  let ready = connect();
  let failures = 0;
  let openedAt = 0;
  let retry: NodeJS.Timeout | undefined;
  let isClosed = false;

  async function connect(): Promise<Session | null> {
    session = new Session(config, { onListing: publish, onLost });
    try {
      await session.open();
      openedAt = performance.now();
      return session;
    } catch (error) {
      return backOff((error as Error).message);
    }
  }

  /** The first loss keeps the tools in place, so a quick restart changes no request. */
  function onLost(wasForgotten: boolean): void {
    // The server itself is up, as it said so, and only a request can lead here again.
    if (wasForgotten) {
      ready = connect();
      return;
    }
    if (performance.now() - openedAt > STABLE_MS) failures = 0;
    if (failures > 0) {
      ready = Promise.resolve(backOff("it keeps closing the connection"));
      return;
    }
    failures++;
    logger.warn({ server: name }, `The MCP server "${name}" was lost; connecting again.`);
    ready = connect();
  }

  function backOff(reason: string): null {
    if (isClosed) return null;
    publish({ tools: [] });
    // One warning is enough for an outage.
    const log = retry && openedAt === 0 ? logger.debug : logger.warn;
    log.call(
      logger,
      { server: name },
      `The MCP server "${name}" is unavailable, and so are its tools: ${reason}`,
    );
    openedAt = 0;
    const delay = Math.min(MAX_RETRY_DELAY_MS, retryDelayMs * 2 ** failures++);
    retry = setTimeout(() => {
      ready = connect();
    }, delay).unref();
    return null;
  }

  async function call(
    tool: string,
    input: Record<string, unknown>,
    context: ToolContext,
  ): Promise<ToolOutput> {
    const attempt = async (): Promise<ToolOutput | null | undefined> =>
      (await ready)?.call(tool, input, context);
    const result = (await attempt()) ?? (await attempt());
    return (
      result ?? { content: `The MCP server "${name}" is unavailable. The call did not run.`, isError: true }
    );
  }

  return {
    name,
    started: ready,
    async close() {
      isClosed = true;
      clearTimeout(retry);
      await session.close();
    },
  };
}
