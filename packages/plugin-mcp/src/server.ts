import { setMaxListeners } from "node:events";
import type { InitContext, RunScope } from "@vellumai/plugin-api";
import { Connection } from "./connection.js";
import { Credentials } from "./credentials.js";
import type { Offer } from "./offer.js";
import type { McpOptions, McpServerConfig, McpUser, Owner } from "./options.js";
import { digestOf, Vault } from "./vault.js";

const MAX_CONNECTIONS = 1_000;

/** Who wants a connection: a run, or else a user. */
export interface Caller extends McpUser {
  readonly scope?: RunScope;
  readonly workingDir?: string;
}

/** One configured server, with a connection for each owner who has used it lately. */
export class Server {
  readonly redirectUrl: string | undefined;
  readonly retryDelayMs: number;
  /** The tenant whose own server this is. */
  readonly tenantId: string | null;
  /** Set if one connection can serve everyone. It starts at once, and never counts as idle. */
  readonly common: Connection | undefined;
  readonly #closer = new AbortController();
  readonly closing: AbortSignal = this.#closer.signal;
  /** The least recently used comes first. */
  readonly #connections = new Map<string, { connection: Connection; idle: NodeJS.Timeout }>();
  readonly #keys = new WeakMap<RunScope, string>();
  readonly #headers = new WeakMap<RunScope, Promise<Readonly<Record<string, string>>>>();
  #owner: Owner | undefined;

  constructor(
    readonly name: string,
    readonly config: McpServerConfig,
    readonly offer: Offer,
    private readonly options: McpOptions,
    private readonly init: InitContext,
  ) {
    const { oauth, headers } = "url" in config ? config : {};
    const isPersonal = typeof headers === "function" || (oauth && oauth.grant !== "client_credentials");
    this.#owner = config.owner ?? (isPersonal ? "user" : undefined);
    this.redirectUrl = "url" in config ? options.redirectUrl : undefined;
    this.retryDelayMs = options.retryDelayMs ?? 1_000;
    this.tenantId = init.tenantId;
    setMaxListeners(0, this.closing);
    const isCommon = this.owner === "shared" && !config.roots && typeof headers !== "function";
    this.common = isCommon ? this.#connect({ tenantId: init.tenantId }, {}) : undefined;
  }

  get owner(): Owner {
    return this.#owner ?? "shared";
  }

  /** How to sign in when no call can wait for it. The command does not reach a tenant's servers. */
  get signInAdvice(): string {
    return this.tenantId === null
      ? `Run \`vellum-agent mcp login ${this.name}\`, or set the plugin's redirectUrl.`
      : "Give tenantMcp a redirectUrl.";
  }

  log(what: string, level: "warn" | "debug" = "warn"): void {
    this.init.logger[level]({ server: this.name }, `The MCP server "${this.name}" ${what}`);
  }

  /** Unless its settings name an owner, a server that asks for sign-in is each user's own. True if that rules `refused` out. */
  requireSignIn(refused?: Connection): boolean {
    this.#owner ??= "user";
    return refused?.credentials !== undefined && !refused.credentials.vault;
  }

  /** The caller's own connection, once it has tried to open. */
  async connectionFor(caller: Caller): Promise<Connection> {
    const isCommon = this.owner === "shared" && this.common;
    const connection = isCommon || (await this.#find(caller));
    await connection.open();
    return connection.refusal && this.requireSignIn(connection) ? this.connectionFor(caller) : connection;
  }

  /** The connection that a run has been given, which this keeps from idling. */
  connectionOf(scope: RunScope): Connection | undefined {
    return this.#touch(this.#keys.get(scope) ?? "") ?? this.common;
  }

  async close(): Promise<void> {
    this.#closer.abort();
    await Promise.all([this.common?.close(), ...[...this.#connections.keys()].map((key) => this.#drop(key))]);
  }

  async #find(caller: Caller): Promise<Connection> {
    const { scope } = caller;
    const headers = scope ? await this.#headersOf(scope) : {};
    const { owner } = this;
    const { tenantId = this.tenantId, userId } = scope ?? caller;
    // Nothing is shared between conversations that have no user.
    const tie = userId ? { userId } : { conversationId: scope?.conversationId };
    const who = { tenantId: owner === "shared" ? this.tenantId : tenantId, ...(owner === "user" && tie) };
    const root = this.config.roots ? caller.workingDir : undefined;
    const key = digestOf([owner, who, headers, root]);
    this.closing.throwIfAborted();
    if (scope) this.#keys.set(scope, key);
    const known = this.#touch(key);
    if (known) return known;

    const unused = ([, { connection }]: [string, { connection: Connection }]): boolean => !connection.isBusy;
    const oldest = this.#connections.size >= MAX_CONNECTIONS && [...this.#connections].find(unused);
    if (oldest) void this.#drop(oldest[0]);
    const connection = this.#connect(who, headers, root);
    const { idleMs = 15 * 60_000 } = this.options;
    const idle = setTimeout(() => (connection.isBusy ? idle.refresh() : this.#drop(key)), idleMs).unref();
    this.#connections.set(key, { connection, idle });
    return connection;
  }

  #connect(
    { tenantId, ...tie }: { tenantId: string | null; userId?: string; conversationId?: string },
    headers: Readonly<Record<string, string>>,
    root?: string,
  ): Connection {
    const { name, config } = this;
    if (!("url" in config)) return new Connection(this, undefined, root);
    // Tokens are bound to the address, so a changed setting cannot send them elsewhere.
    const vault =
      this.#owner && new Vault(this.init.host.tenant(tenantId).store, [name, config.url, this.#owner], tie);
    const credentials = new Credentials(config, { tenantId, userId: tie.userId }, vault, headers);
    return new Connection(this, credentials, root);
  }

  async #headersOf(scope: RunScope): Promise<Readonly<Record<string, string>>> {
    const { headers } = "url" in this.config ? this.config : {};
    if (typeof headers !== "function") return {};
    if (!this.#headers.has(scope)) this.#headers.set(scope, Promise.resolve(headers(scope)));
    return (await this.#headers.get(scope)) ?? {};
  }

  #touch(key: string): Connection | undefined {
    const entry = this.#connections.get(key);
    if (!entry) return undefined;
    this.#connections.delete(key);
    this.#connections.set(key, entry);
    entry.idle.refresh();
    return entry.connection;
  }

  async #drop(key: string): Promise<void> {
    const entry = this.#connections.get(key);
    this.#connections.delete(key);
    clearTimeout(entry?.idle);
    await entry?.connection.close();
  }
}
