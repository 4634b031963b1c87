import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import type { ToolContext, ToolExecutionResult } from "@vellumai/plugin-api";
import type { McpServerConfig } from "./options.js";
import { toToolResult } from "./result.js";
import { createTransport, redact } from "./transport.js";

const CLIENT = { name: "vellum-agent", version: "0.1.0" };
/** The runtime's tool deadline ends a call, through its signal. */
const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_LIST_PAGES = 1_000;
const MAX_STDERR_CHARS = 2_000;
const MAX_REASON_CHARS = 1_000;
const GOODBYE_MS = 1_000;

export interface SessionEvents {
  onTools(tools: readonly Tool[]): void;
  /** The session had opened and is now over, though nobody closed it. */
  onLost(): void;
}

/** One connection to one server, from its handshake to its end. */
export class Session {
  readonly #config: McpServerConfig;
  readonly #events: SessionEvents;
  readonly #client: Client;
  #transport: Transport | undefined;
  #state: "opening" | "open" | "over" = "opening";
  #stderr = "";
  #listings = 0;

  constructor(config: McpServerConfig, events: SessionEvents) {
    this.#config = config;
    this.#events = events;
    this.#client = new Client(CLIENT, {
      // Probing a stdio server for its protocol version would start it twice.
      versionNegotiation: { mode: "url" in config && config.type !== "sse" ? "auto" : "legacy" },
      listMaxPages: MAX_LIST_PAGES,
      listChanged: { tools: { autoRefresh: false, debounceMs: 20, onChanged: () => void this.#check() } },
      logger: {},
    });
    this.#client.onclose = () => this.#lose();
  }

  async open(): Promise<void> {
    try {
      this.#transport = createTransport(this.#config, (text) => {
        if (this.#state === "opening") this.#stderr = (this.#stderr + text).slice(-MAX_STDERR_CHARS);
      });
      await this.#client.connect(this.#transport);
      await this.#list();
      if (this.#state === "opening") this.#state = "open";
    } catch (error) {
      void this.close();
      const lastWords = redact(this.#stderr, this.#config).trim();
      throw new Error(this.#explain(error) + (lastWords && `; it printed ${JSON.stringify(lastWords)}`));
    }
  }

  /** Gives null if the server had forgotten this session, in which case nothing ran. */
  async call(
    name: string,
    input: Record<string, unknown>,
    context: ToolContext,
  ): Promise<ToolExecutionResult | null> {
    try {
      const result = await this.#client.callTool(
        { name, arguments: input },
        {
          signal: context.signal,
          timeout: NO_TIMEOUT,
          onprogress: ({ message }) => message && context.onOutput(`${message}\n`),
        },
      );
      return toToolResult(result);
    } catch (error) {
      context.signal.throwIfAborted();
      // The client also throws a `ProtocolError` when a finished call's output does not fit its schema.
      const isRefusal = error instanceof ProtocolError && !/structured content/i.test(error.message);
      if (isRefusal) return { content: this.#explain(error), isError: true };
      if (error instanceof SdkHttpError && error.status === 404 && this.#transport?.sessionId) {
        this.#lose();
        return null;
      }
      void this.#check();
      return {
        content: `The MCP server gave no usable answer, so the call may have run: ${this.#explain(error)}`,
        isError: true,
      };
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const wasOpen = this.#state === "open";
    this.#state = "over";
    if (wasOpen && transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        sleep(GOODBYE_MS, 0, { ref: false }),
      ]);
    }
    // Until the handshake is under way, the client does not own the transport.
    await Promise.allSettled([this.#client.close(), transport?.close()]);
  }

  async #list(): Promise<void> {
    const listing = ++this.#listings;
    const { tools } = await this.#client.listTools(undefined, { cacheMode: "refresh" });
    const isStale = listing !== this.#listings && this.#state === "open";
    if (!isStale && this.#state !== "over") this.#events.onTools(tools);
  }

  /** Reads the tools again. Over HTTP, nothing but a failed request shows that a server is gone. */
  async #check(): Promise<void> {
    if (this.#state !== "over") await this.#list().catch(() => this.#lose());
  }

  #lose(): void {
    if (this.#state !== "open") return;
    this.#state = "over";
    void this.close();
    this.#events.onLost();
  }

  #explain(error: unknown): string {
    const { message, cause } = error as Error & { cause?: { code?: string } };
    return redact(cause?.code ? `${message} (${cause.code})` : message, this.#config).slice(
      0,
      MAX_REASON_CHARS,
    );
  }
}
