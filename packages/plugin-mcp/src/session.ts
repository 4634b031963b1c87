import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  type CallToolResult,
  Client,
  type JSONRPCMessage,
  type McpSubscription,
  ProtocolError,
  type RequestOptions,
  SdkHttpError,
  SseError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import type { ToolExecutionResult } from "@vellumai/plugin-api";
import manifest from "../package.json" with { type: "json" };
import { type Credentials, SignInNeeded } from "./credentials.js";
import { type Call, OpenCalls } from "./open-calls.js";
import { callResourceTool, RESOURCE_TOOLS } from "./resources.js";
import { failure, toToolResult } from "./result.js";
import type { Server } from "./server.js";
import { httpTransport, intercept, STREAM_BROKE, stdioTransport, withValidTools } from "./transport.js";
import { expand, redact, secretsOf } from "./variables.js";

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
  readonly #client: Client;
  #transport: Transport | undefined;
  #state: "opening" | "open" | "over" = "opening";
  #stderr = "";
  #listings = 0;
  #tools: readonly Tool[] = [];
  readonly #calls = new OpenCalls();

  constructor(
    private readonly server: Server,
    private readonly credentials: Credentials | undefined,
    root: string | undefined,
    private readonly events: SessionEvents,
  ) {
    this.#client = new Client(CLIENT, {
      capabilities: { elicitation: { form: { applyDefaults: true }, url: {} }, ...(root && { roots: {} }) },
      versionNegotiation: { mode: "auto" },
      listMaxPages: MAX_LIST_PAGES,
      listChanged: { tools: { autoRefresh: false, debounceMs: 20, onChanged: () => void this.#check() } },
      logger: {},
    });
    this.#client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
      this.#calls.ask(params, mcpReq.signal),
    );
    if (root)
      this.#client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    this.#client.onclose = () => this.#lose(false);
    // The transport has given up on a stream, or an old server's one stream has taken the session with it.
    this.#client.onerror = (error) => {
      if (error instanceof SseError || error.message.startsWith("Maximum reconnection")) this.#lose(false);
    };
  }

  async open(): Promise<void> {
    const { credentials, server } = this;
    if (credentials) credentials.refusal = undefined;
    try {
      await this.#connect(server.config.type === "sse").catch(async (error) => {
        const mayBeSse = error instanceof SdkHttpError && [400, 404, 405].includes(error.status);
        if (!mayBeSse || server.config.type) throw error;
        await this.#client.close();
        await this.#connect(true).catch(() => Promise.reject(error));
      });
      await this.#list();
      if (this.#state === "opening") this.#state = "open";
      void this.#staySubscribed();
    } catch (error) {
      void this.close();
      if (credentials?.refusal) throw credentials.refusal;
      const lastWords = redact(this.#stderr, secretsOf(server.config)).trim();
      throw new Error(this.#explain(error) + (lastWords && `; it printed ${JSON.stringify(lastWords)}`));
    }
  }

  /** For a request that is no tool call. */
  use<Result>(request: (client: Client) => Promise<Result>): Promise<Result> {
    return request(this.#client).catch((error) => Promise.reject(new Error(this.#explain(error))));
  }

  /** Gives null if the server had forgotten this session, in which case nothing ran. */
  async call(
    name: string,
    input: Readonly<Record<string, unknown>>,
    call: Call,
  ): Promise<ToolExecutionResult | null> {
    const options: RequestOptions = {
      signal: call.signal,
      timeout: NO_TIMEOUT,
      onprogress: ({ message, progress, total }) =>
        call.onOutput(`${message || (total ? `${progress} of ${total}` : progress)}\n`),
    };
    const send = (toolDefinition?: Tool): Promise<CallToolResult> =>
      RESOURCE_TOOLS.some((tool) => tool.name === name && this.#tools.includes(tool))
        ? callResourceTool(this.#client, name, input, options)
        : this.#client.callTool({ name, arguments: input }, { ...options, toolDefinition });
    const sendAgain = async (error: Error): Promise<CallToolResult> => {
      // The client sends nothing if it cannot compile the output's schema. The output then goes unchecked.
      if (error.message.startsWith(`Tool '${name}' has an invalid outputSchema`)) {
        return send({ name, inputSchema: { type: "object" } });
      }
      if (!(error instanceof UrlElicitationRequiredError)) throw error;
      for (const page of error.elicitations)
        if ((await this.#calls.ask(page, call.signal, call)).action !== "accept") throw error;
      return send();
    };
    try {
      return toToolResult(await this.#calls.run(call, () => send().catch(sendAgain)));
    } catch (error) {
      call.signal.throwIfAborted();
      if (error instanceof SignInNeeded) throw error;
      // The client also throws a `ProtocolError` when a finished call's output does not fit its schema.
      const isRefusal =
        error instanceof ProtocolError &&
        error.code !== STREAM_BROKE &&
        !/structured content/i.test(error.message);
      if (isRefusal) return failure(this.#explain(error));
      // A 400 may also be about this call alone, so the session is tried with a request that cannot be wrong.
      if (this.#isForgotten(error) && !(await this.#client.ping().catch(() => null))) {
        this.#lose(true);
        return null;
      }
      void this.#check();
      const verdict = neverStarted(error)
        ? "did not take the call, so it did not run"
        : "gave no usable answer, so the call may have run";
      return failure(`The MCP server ${verdict}: ${this.#explain(error)}`);
    }
  }

  /** The protocol asks for a 404, but servers built on its SDK's examples answer 400. */
  #isForgotten(error: unknown): boolean {
    return error instanceof SdkHttpError && [400, 404].includes(error.status) && !!this.#transport?.sessionId;
  }

  /** Closes it once the calls under way have the server's own answers, which tell whether they ran. */
  retire(): void {
    if (this.#state === "over") return;
    this.#state = "over";
    void this.#calls.settled().then(() => this.close());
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

  async #connect(isSse: boolean): Promise<void> {
    const { config } = this.server;
    const transport =
      "url" in config
        ? httpTransport(expand(config.url, config), isSse, (this.credentials as Credentials).fetch, () =>
            this.#check(),
          )
        : await stdioTransport(config, (text) => {
            if (this.#state === "opening") this.#stderr = (this.#stderr + text).slice(-MAX_STDERR_CHARS);
          });
    this.#transport = transport;
    if (this.#state === "over") return transport.onclose?.();
    // Probing a stdio server for its protocol version would start it twice.
    await this.#client.connect(transport, "url" in config && !isSse ? {} : { prior: { kind: "legacy" } });
    intercept(transport, (message) => this.#read(message));
  }

  #read(given: JSONRPCMessage): JSONRPCMessage {
    return withValidTools(this.#withoutTokens(given), (tool) =>
      this.server.log(`has an invalid tool, which was left out: ${tool}`),
    );
  }

  #withoutTokens<Value>(value: Value): Value {
    const tokens = this.credentials?.tokens ?? [];
    return value && tokens.length > 0 ? JSON.parse(redact(JSON.stringify(value), tokens)) : value;
  }

  async #list(): Promise<void> {
    const listing = ++this.#listings;
    const { tools } = await this.#client.listTools(undefined, { cacheMode: "refresh" });
    const isStale = listing !== this.#listings && this.#state === "open";
    if (isStale || this.#state === "over") return;
    const more = this.#client.getServerCapabilities()?.resources ? RESOURCE_TOOLS : [];
    this.#tools = [...tools, ...more.filter(({ name }) => !tools.some((tool) => tool.name === name))];
    this.events.onListing({
      tools: this.#tools,
      instructions: this.#withoutTokens(this.#client.getInstructions()),
    });
  }

  /** The client opens a stateless server's subscription only once. */
  async #staySubscribed(): Promise<void> {
    let subscription: McpSubscription | undefined = this.#client.autoOpenedSubscription;
    while (subscription) {
      await subscription.closed;
      await sleep(this.server.retryDelayMs, 0, { ref: false });
      if (this.#state === "over") return;
      subscription = await this.#client
        .listen({ toolsListChanged: true })
        .catch(() => void this.#lose(false));
      await this.#check();
    }
  }

  /** Reads the tools again. Over HTTP, nothing but a failed request shows that a server is gone. */
  async #check(): Promise<void> {
    if (this.#state !== "over") await this.#list().catch(() => this.#lose(false));
  }

  #lose(wasForgotten: boolean): void {
    if (this.#state !== "open") return;
    if (wasForgotten) this.retire();
    this.#state = "over";
    if (!wasForgotten) void this.close();
    this.events.onLost(wasForgotten);
  }

  #explain(error: unknown): string {
    const { message, cause } = error as Error & { cause?: { code?: string } };
    const secrets = [...secretsOf(this.server.config), ...(this.credentials?.secrets() ?? [])];
    return redact(cause?.code ? `${message} (${cause.code})` : message, secrets).slice(0, MAX_REASON_CHARS);
  }
}

function neverStarted(error: unknown): boolean {
  if (error instanceof SdkHttpError) return error.status >= 400 && error.status < 500 && error.status !== 408;
  return (error as { cause?: { code?: string } }).cause?.code === "ECONNREFUSED";
}
