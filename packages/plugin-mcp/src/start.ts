import type { InitContext, PreModelCallContext, TurnContext } from "@vellumai/plugin-api";
import { type Credentials, SignInNeeded } from "./credentials.js";
import { Offer } from "./offer.js";
import type { McpAccess, McpOptions, McpServerConfig, McpServerStatus, McpUser } from "./options.js";
import { toToolResult } from "./result.js";
import { Server } from "./server.js";
import { SIGN_IN } from "./tools.js";

/** The servers of one runtime. */
export class Running implements McpAccess {
  readonly #offer: Offer;
  readonly #servers: readonly Server[];
  readonly #waitMs: number;

  constructor(
    configs: readonly (readonly [string, McpServerConfig])[],
    options: McpOptions,
    ctx: InitContext,
  ) {
    this.#offer = new Offer(ctx.host, ctx.logger);
    this.#servers = configs
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, config]) => new Server(name, config, this.#offer, options, ctx));
    this.#waitMs = options.startupWaitMs ?? 5_000;
  }

  /** Starts the connections that everyone shares, and waits a while for their tools. */
  async start(ctx: InitContext): Promise<void> {
    // A suspended sign-in needs its tool in whichever process it goes on.
    for (const server of this.#servers)
      if (server.redirectUrl) this.#offer.update(server, server, { tools: [SIGN_IN] });
    const common = this.#servers.filter((server) => server.common);
    await this.#waitFor(common, ctx.signal, async (server) => {
      await server.common?.open();
      if (server.common?.refusal) server.requireSignIn();
    });
    // A failed `init` gets no `shutdown`, and must leave no process behind.
    if (ctx.signal.aborted) await this.close();
    else this.#offer.open();
  }

  /** Gives a run its own connections. */
  async beginRun(ctx: TurnContext): Promise<void> {
    const own = this.#servers.filter(({ owner, common }) => !common || owner !== "shared" || common.refusal);
    if (own.length > 0) await this.#waitFor(own, ctx.signal, (server) => server.connectionFor(ctx));
  }

  prepareCall(ctx: PreModelCallContext): void {
    this.#offer.present(
      ctx,
      this.#servers.flatMap((server) => server.connectionOf(ctx.scope) ?? []),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  servers(user: McpUser): Promise<McpServerStatus[]> {
    const statuses = this.#servers.map(async (server) => {
      const connection = await server.connectionFor(user);
      const session = await connection.open();
      return {
        name: server.name,
        owner: server.owner,
        isSignedIn: Boolean(await connection.credentials?.signInId()),
        problem: session ? null : (connection.problem ?? "it is unavailable"),
        tools: session ? connection.listing.tools.map(({ name }) => name) : [],
        prompts: (await session?.use((client) => client.listPrompts()).catch(() => undefined))?.prompts ?? [],
      };
    });
    return Promise.all(statuses);
  }

  async prompt(server: string, name: string, values: Record<string, string>, user: McpUser): Promise<string> {
    const connection = await this.#named(server).connectionFor(user);
    const found = await (await connection.open())?.use((client) =>
      client.getPrompt({ name, arguments: values }),
    );
    if (!found) throw new Error(`The MCP server "${server}" is unavailable: ${connection.problem}`);
    return toToolResult({ content: found.messages.map(({ content }) => content) }).content as string;
  }

  async signIn(server: string, options: McpUser & { redirectUrl: string }): ReturnType<McpAccess["signIn"]> {
    const credentials = await this.#credentialsOf(server, options);
    const link = await credentials.begin(options.redirectUrl, credentials.refusal ?? new SignInNeeded());
    return { ...link, finish: (query) => credentials.finish(query) };
  }

  async signOut(server: string, user: McpUser): Promise<void> {
    await (await this.#credentialsOf(server, user)).vault?.clear();
  }

  async #credentialsOf(name: string, user: McpUser): Promise<Credentials> {
    const server = this.#named(name);
    if (!("url" in server.config))
      throw new Error(`The MCP server "${name}" is a program, and has no sign-in.`);
    server.requireSignIn();
    if (server.owner === "user" && !user.userId) throw new Error(`Sign-in to "${name}" needs a userId.`);
    return (await server.connectionFor(user)).credentials as Credentials;
  }

  #named(name: string): Server {
    const server = this.#servers.find((each) => each.name === name);
    if (server) return server;
    throw new Error(
      `There is no MCP server "${name}". There are: ${this.#servers.map((each) => each.name).join(", ")}.`,
    );
  }

  async #waitFor(
    servers: readonly Server[],
    signal: AbortSignal,
    open: (server: Server) => Promise<unknown>,
  ): Promise<void> {
    const waiting = new Set(servers);
    const starts = servers.map(async (server) => {
      await open(server).catch((error) => server.log(`is unavailable: ${error?.message}`));
      waiting.delete(server);
    });
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise((resolve) => {
      timer = setTimeout(resolve, this.#waitMs);
      signal.addEventListener("abort", resolve);
    });
    await Promise.race([Promise.all(starts), timeUp]);
    clearTimeout(timer);
    for (const server of signal.aborted ? [] : waiting)
      server.log("is slow to start; its tools will join when it has.");
  }
}
