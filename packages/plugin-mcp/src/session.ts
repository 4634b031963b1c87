import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import type { ToolContext, ToolExecutionResult } from "@vellumai/plugin-api";
import manifest from "../package.json" with { type: "json" };
import type { McpServerConfig } from "./options.js";
import { toToolResult } from "./result.js";
import { createTransport, redact } from "./transport.js";

const CLIENT = { name: "vellum-agent", version: manifest.version };
/** The runtime's tool deadline ends a call, through its signal. */
const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_LIST_PAGES = 1_000;
const MAX_STDERR_CHARS = 2_000;
const MAX_REASON_CHARS = 1_000;
const GOODBYE_MS = 1_000;

/** What a server has for the model. */
export interface Listing {
  readonly tools: readonly Tool[];
  readonly instructions?: string;
}

export interface SessionEvents {
  onListing(listing: Listing): void;
  /** The session had opened and is now over, though nobody closed it. */
  onLost(wasForgotten: boolean): void;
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
  readonly #calls = new Set<Promise<unknown>>();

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
    this.#client.onclose = () => this.#lose(false);
  }

  async open(): Promise<void> {
    try {
      this.#transport = await createTransport(this.#config, (text) => {
        if (this.#state === "opening") this.#stderr = (this.#stderr + text).slice(-MAX_STDERR_CHARS);
      });
      if (this.#state === "over") return this.#transport.onclose?.();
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
    const send = (toolDefinition?: Tool): Promise<CallToolResult> =>
      this.#client.callTool(
        { name, arguments: input },
        {
          signal: context.signal,
          timeout: NO_TIMEOUT,
          onprogress: ({ message }) => message && context.onOutput(`${message}\n`),
          toolDefinition,
        },
      );
    // The client sends nothing if it cannot compile the output's schema. The output then goes unchecked.
    const calling = send().catch((error: Error) => {
      if (!error.message.startsWith(`Tool '${name}' has an invalid outputSchema`)) throw error;
      return send({ name, inputSchema: { type: "object" } });
    });
    this.#calls.add(calling);
    try {
      return toToolResult(await calling);
    } catch (error) {
      context.signal.throwIfAborted();
      // The client also throws a `ProtocolError` when a finished call's output does not fit its schema.
      const isRefusal = error instanceof ProtocolError && !/structured content/i.test(error.message);
      if (isRefusal) return { content: this.#explain(error), isError: true };
      // A 400 may also be about this call alone, so the session is tried with a request that cannot be wrong.
      if (
        this.#isForgotten(error) &&
        !(await this.#client.ping().then(
          () => true,
          () => false,
        ))
      ) {
        this.#lose(true);
        return null;
      }
      void this.#check();
      const verdict = neverStarted(error)
        ? "did not take the call, so it did not run"
        : "gave no usable answer, so the call may have run";
      return { content: `The MCP server ${verdict}: ${this.#explain(error)}`, isError: true };
    } finally {
      this.#calls.delete(calling);
    }
  }

  /** The protocol asks for a 404, but servers built on its SDK's examples answer 400. */
  #isForgotten(error: unknown): boolean {
    return error instanceof SdkHttpError && [400, 404].includes(error.status) && !!this.#transport?.sessionId;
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
    if (!isStale && this.#state !== "over")
      this.#events.onListing({ tools, instructions: this.#client.getInstructions() });
  }

  /** Reads the tools again. Over HTTP, nothing but a failed request shows that a server is gone. */
  async #check(): Promise<void> {
    if (this.#state !== "over") await this.#list().catch(() => this.#lose(false));
  }

  #lose(wasForgotten: boolean): void {
    if (this.#state !== "open") return;
    this.#state = "over";
    // Calls under way get the server's own answer, which tells whether they ran.
    void Promise.allSettled(wasForgotten ? this.#calls : []).then(() => this.close());
    this.#events.onLost(wasForgotten);
  }

  #explain(error: unknown): string {
    const { message, cause } = error as Error & { cause?: { code?: string } };
    return redact(cause?.code ? `${message} (${cause.code})` : message, this.#config).slice(
      0,
      MAX_REASON_CHARS,
    );
  }
}

function neverStarted(error: unknown): boolean {
  if (error instanceof SdkHttpError) return error.status >= 400 && error.status < 500 && error.status !== 408;
  return (error as { cause?: { code?: string } }).cause?.code === "ECONNREFUSED";
}
