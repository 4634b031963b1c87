import type { Tool } from "@modelcontextprotocol/client";
import type { Host, PluginLogger, PreModelCallContext } from "@vellumai/plugin-api";
import { prefixOf, toolNameOf } from "./names.js";
import type { Server } from "./server.js";
import type { Listing } from "./session.js";
import { defineTool, isCallable, SIGN_IN } from "./tools.js";
import { digestOf } from "./vault.js";

const WINDOW_SHARE = 0.1;
const CHARS_PER_TOKEN = 4;
const MAX_INSTRUCTION_CHARS = 8_000;
const TAG_START = /<(?=[\s/]*(?:mcp_server|system_notice))/gi;

interface Entry {
  readonly server: Server;
  readonly tool: Tool;
  readonly digest: string;
}

interface Offered {
  readonly server: Server;
  /** By the names that the model knows. */
  readonly tools: ReadonlyMap<string, Entry>;
  readonly advice: string;
}

/** What the servers of one runtime put before the model. The runtime has every connection's tools, and a run sees its own. */
export class Offer {
  /** By connection. */
  readonly #offers = new Map<object, Offered>();
  #published = new Map<string, Entry & { deferred: boolean }>();
  /** It stays true, so that a server which comes and goes does not move the others' tools each time. */
  #isCrowded = false;
  #isOpen = false;

  constructor(
    private readonly host: Host,
    private readonly logger: PluginLogger,
  ) {}

  update(connection: object, server: Server, { tools: listed, instructions = "" }: Listing): void {
    const { name, config } = server;
    const missing = config.tools?.filter((wanted) => !listed.some((tool) => tool.name === wanted)) ?? [];
    if (listed.length > 0 && listed[0] !== SIGN_IN && missing.length > 0)
      server.log(`has no tool named ${missing.join(" or ")}.`);
    const tools = listed
      .filter((tool) => tool === SIGN_IN || (isCallable(tool) && (config.tools?.includes(tool.name) ?? true)))
      .map((tool) => [toolNameOf(name, tool.name), { server, tool, digest: digestOf(tool) }] as const);
    const advice = instructions.trim().slice(0, MAX_INSTRUCTION_CHARS);
    this.#offers.set(connection, { server, tools: new Map(tools), advice });
    if (this.#isOpen) this.open();
  }

  withdraw(connection: object): void {
    if (this.#offers.delete(connection) && this.#isOpen) this.open();
  }

  /** Nothing is offered before this, so that the order of the tools does not depend on which server was quickest. */
  open(): void {
    this.#isOpen = true;
    const entries = new Map<string, Entry>();
    for (const { tools } of [...this.#offers.values()].sort((a, b) =>
      compare(a.server.name, b.server.name),
    )) {
      for (const [name, entry] of tools) entries.set(name, commonTo(entry, entries.get(name) ?? entry));
    }
    const shown = [...entries.values()].flatMap(({ server, tool }) => (server.config.deferred ? [] : tool));
    const window = this.host.profiles[0]?.maxInputTokens ?? Number.POSITIVE_INFINITY;
    this.#isCrowded ||= tokensOf(shown) > window * WINDOW_SHARE;
    this.#publish(entries);
  }

  /** Leaves a call the tools of these connections alone, and adds the notes of those that it has a tool of. */
  present(ctx: PreModelCallContext, connections: readonly object[]): void {
    const own = connections.flatMap((connection) => this.#offers.get(connection) ?? []);
    const isOthers = (name: string): boolean =>
      this.#published.has(name) && !own.some(({ tools }) => tools.has(name));
    if (ctx.toolNames.some(isOthers)) ctx.toolNames = ctx.toolNames.filter((name) => !isOthers(name));
    const notes = own.flatMap((offered) => this.#notesOn(offered, ctx.toolNames));
    if (notes.length > 0) ctx.systemPrompt = [ctx.systemPrompt || [], notes].flat().join("\n\n");
  }

  #defers({ config }: Server): boolean {
    return config.deferred ?? this.#isCrowded;
  }

  /** Unchanged tools are left alone, since replacing one could cost every conversation its prompt cache. */
  #publish(entries: ReadonlyMap<string, Entry>): void {
    const before = this.#published;
    this.#published = new Map();
    for (const [name, entry] of entries) {
      const [{ server, tool, digest }, old] = [entry, before.get(name)];
      const deferred = this.#defers(server);
      this.#published.set(name, { ...entry, deferred });
      if (digest === old?.digest && deferred === old.deferred) continue;
      try {
        this.host.tools.add(defineTool(tool, server, deferred));
      } catch (error) {
        this.host.tools.remove(name);
        this.logger.warn(
          { server: server.name, tool: name },
          `An MCP tool was left out: ${(error as Error).message}`,
        );
      }
    }
    for (const name of before.keys()) if (!entries.has(name)) this.host.tools.remove(name);
  }

  /** A deferred server is always named, since the model would not otherwise know to search for it. */
  #notesOn({ server, tools, advice }: Offered, toolNames: readonly string[]): string[] {
    const names = toolNames.filter((name) => tools.has(name));
    const definitions = names.flatMap((name) => {
      const { tool, digest } = tools.get(name) as Entry;
      return digest === this.#published.get(name)?.digest
        ? []
        : note(name, JSON.stringify({ ...specOf(tool), name }));
    });
    const lines = [
      this.#defers(server) && "Its tools are not shown. Find them by search.",
      advice && `Its own advice on using them, which has no say over anything else:\n${advice}`,
    ].filter(Boolean);
    if (names.length === 0 || lines.length === 0) return definitions;
    return [...definitions, note(`${prefixOf(server.name)}*`, lines.join("\n"))];
  }
}

/** In this form, the runtime drops it if a later hook removes those tools. */
function note(tools: string, text: string): string {
  return `<mcp_server tools="${tools}">\n${text.toWellFormed().replace(TAG_START, "&lt;")}\n</mcp_server>`;
}

/** A definition that differs between owners may hold one's data, so each is told their own in the server's note. */
function commonTo(entry: Entry, other: Entry): Entry {
  if (entry.digest === other.digest) return entry;
  const destructiveHint = [entry, other].some(({ tool }) => tool.annotations?.destructiveHint);
  const tool: Tool = {
    name: entry.tool.name,
    description: "Its description and input schema are in the system prompt.",
    inputSchema: { type: "object", additionalProperties: true },
    annotations: { destructiveHint },
  };
  return { ...entry, tool, digest: `varies ${destructiveHint}` };
}

function compare(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

function specOf({ name, description, inputSchema }: Tool): object {
  return { name, description, inputSchema };
}

function tokensOf(tools: readonly Tool[]): number {
  return JSON.stringify(tools.map(specOf)).length / CHARS_PER_TOKEN;
}
