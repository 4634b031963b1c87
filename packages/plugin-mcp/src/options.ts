import type { Confinement, RiskLevel, RunScope } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { prefixOf } from "./names.js";

export interface McpOptions {
  /** The servers, by name. */
  mcpServers?: Readonly<Record<string, McpServerConfig>>;
  /** Plugins whose `mcp.json` or `.mcp.json` names more servers, such as the `origin` of each loaded one. */
  pluginFolders?: readonly PluginFolder[];
  /** How long start-up waits for servers: 5 seconds. A slower one's tools join when it is ready. */
  startupWaitMs?: number;
  /** The first wait before trying a failed server again: 1 second. It doubles, up to 5 minutes. */
  retryDelayMs?: number;
  /** How long a user's or a tenant's connection stays open unused: 15 minutes. */
  idleMs?: number;
  /** Where a user's browser returns after sign-in. Without it, no call waits for one. */
  redirectUrl?: string;
  /** Holds every server to a sandbox and a list of hosts. A tenant's plugin must have it. */
  confinement?: Confinement;
  /** The plugin's name, since a tenant's may not share the operator's: `mcp`. */
  name?: string;
}

export interface McpUser {
  readonly tenantId?: string | null;
  readonly userId?: string | null;
}

/** What a program can do with the servers of the runtime that last started the plugin. */
export interface McpAccess {
  /** Connects as that user, and tells how it went. */
  servers(user?: McpUser): Promise<McpServerStatus[]>;
  /** The text of one of a server's prompts. */
  prompt(server: string, name: string, values?: Record<string, string>, user?: McpUser): Promise<string>;
  /** Gives the link to open. Pass `finish` the query with which the browser returns. */
  signIn(
    server: string,
    user: McpUser & { redirectUrl: string },
  ): Promise<{ url: string; state: string; finish(query: Record<string, string>): Promise<void> }>;
  /** Deletes the stored tokens. */
  signOut(server: string, user?: McpUser): Promise<void>;
}

export interface McpServerStatus {
  readonly name: string;
  readonly owner: Owner;
  readonly isSignedIn: boolean;
  /** Why it is not connected, or null. */
  readonly problem: string | null;
  readonly tools: readonly string[];
  readonly prompts: readonly {
    readonly name: string;
    readonly description?: string;
    readonly arguments?: readonly { readonly name: string; readonly required?: boolean }[];
  }[];
}

export type Owner = "shared" | "tenant" | "user";

export interface PluginFolder {
  /** The plugin's own folder. */
  readonly path: string;
  /** Where its servers may keep data. */
  readonly storageDir: string;
  /** Set if the plugin is sandboxed. Its servers then get no more than it does. */
  readonly confinement?: Confinement;
}

/** Marks a sandboxed plugin's server. It is a symbol so that no file can set it. */
export const CONFINED: unique symbol = Symbol("confined");
/** A folder to make before a plugin's server starts. */
export const DATA_FOLDER: unique symbol = Symbol("data folder");
export type Confined = { readonly [CONFINED]?: Confinement; readonly [DATA_FOLDER]?: string };

export type McpServerConfig = StdioServerConfig | HttpServerConfig;

export interface BaseServerConfig {
  disabled?: boolean;
  /** Only these tools, by the server's own names. All by default. */
  tools?: readonly string[];
  /** Whether the model finds its tools by search. By default it does once MCP tools take a tenth of the window. */
  deferred?: boolean;
  /** The risk of all its tools, whatever the server says of them. */
  riskLevel?: RiskLevel;
  /** Believes the server when it calls a tool read-only or idempotent. False by default. */
  trustHints?: boolean;
  /** Replaces the runtime's tool deadline for its tools. */
  timeoutMs?: number;
  /** Whose connection and credentials a call uses. Shared by default, unless they come from sign-in or a function. */
  owner?: Owner;
  /** Gives it the run's working directory as its root. Off by default, since a server may put that before its arguments. */
  roots?: boolean;
}

export interface StdioServerConfig extends BaseServerConfig {
  type?: "stdio";
  command: string;
  args?: readonly string[];
  /** All that it gets besides `PATH`, `HOME` and the like. A value may name a variable as `${NAME}`. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

export interface HttpServerConfig extends BaseServerConfig {
  /** Streamable HTTP, unless it is `sse`. By default, whichever the server speaks. */
  type?: "http" | "streamable-http" | "sse";
  /** May name a variable as `${NAME}`, as may a header. */
  url: string;
  /** A function is called once a run, and each different result gets a connection of its own. */
  headers?:
    | Readonly<Record<string, string>>
    | ((scope: RunScope) => Readonly<Record<string, string>> | Promise<Readonly<Record<string, string>>>);
  /** Most servers need none of it: the client finds who signs users in, and registers there. */
  oauth?: OAuthConfig;
}

/** Each string may name a variable as `${NAME}`. */
export interface OAuthConfig {
  /** Of a client that you registered yourself. */
  clientId?: string;
  clientSecret?: string;
  /** The only authorization server that may be sent that client's credentials. */
  issuer?: string;
  /** Asked for besides what the server names. */
  scope?: string;
  /** The https address of your client's metadata, for servers that take that in place of registration. */
  clientMetadataUrl?: string;
  /** Signs in as the client itself, with its secret or its key. */
  grant?: "client_credentials";
  /** In PKCS #8 PEM. */
  privateKey?: string;
  /** Of the key: `RS256` by default. */
  algorithm?: string;
  /** Gives your identity provider's JWT grant for this user, in place of their signing in. */
  assertion?: (
    request: McpUser & { audience: string; resource: string; scope?: string },
  ) => string | Promise<string>;
}

function milliseconds(least: number): z.ZodMiniType {
  const problem = `must be a whole number of milliseconds, at least ${least} and under 2^31`;
  return z.optional(z.int(problem).check(z.gte(least, problem), z.lt(2 ** 31, problem)));
}

const text = z.string("must be a string");
const flag = z.optional(z.boolean("must be true or false"));
const list = z.optional(z.array(text, "must be a list of strings"));
const table = z.optional(z.record(text, text, "must be an object of strings"));
const setting = z.optional(text);
const callback = z.custom((value) => typeof value === "function", "must be a function");
const oauth = z
  .strictObject(
    {
      clientId: setting,
      clientSecret: setting,
      issuer: setting,
      scope: setting,
      clientMetadataUrl: setting,
      grant: z.optional(z.literal("client_credentials", 'must be "client_credentials"')),
      privateKey: setting,
      algorithm: setting,
      assertion: z.optional(callback),
    },
    "must be an object",
  )
  .check(
    z.refine(
      (given) =>
        !(given.grant || given.assertion) || (given.clientId && (given.clientSecret || given.privateKey)),
      "needs a clientId, and a clientSecret or a privateKey",
    ),
  );

const common = {
  disabled: flag,
  deferred: flag,
  tools: list,
  riskLevel: z.optional(z.enum(["low", "medium", "high"], 'must be "low", "medium" or "high"')),
  trustHints: flag,
  timeoutMs: milliseconds(1),
  owner: z.optional(z.enum(["shared", "tenant", "user"], 'must be "shared", "tenant" or "user"')),
  roots: flag,
  // Other clients' settings, ignored so that their files can be pasted. None of them restricts anything.
  description: z.optional(z.unknown()),
  autoApprove: z.optional(z.unknown()),
  alwaysLoad: z.optional(z.unknown()),
  extensions: z.optional(z.unknown()),
  alwaysAllow: z.optional(z.unknown()),
  timeout: z.optional(z.unknown()),
};
const stdioServer = z.strictObject({
  ...common,
  command: z.string("must be given, or else a url").check(z.minLength(1, "must not be empty")),
  type: z.optional(z.literal("stdio", 'must be "stdio" beside a command')),
  args: list,
  env: table,
  cwd: z.optional(text),
});
const httpServer = z.strictObject({
  ...common,
  url: text.check(z.regex(/^(https?:\/\/|\$\{)/i, "must start with http:// or https://")),
  type: z.optional(z.enum(["http", "streamable-http", "sse"], 'must be "http" or "sse" beside a url')),
  headers: z.optional(z.union([callback, table], "must be an object of strings, or a function")),
  oauth: z.optional(oauth),
});
const pluginOptions = z.strictObject({
  mcpServers: z.optional(z.record(text, z.looseObject({}, "must be an object"), "must be an object")),
  pluginFolders: z.optional(z.array(z.object({ path: text, storageDir: text }), "must be a list")),
  startupWaitMs: milliseconds(0),
  retryDelayMs: milliseconds(1),
  idleMs: milliseconds(1),
  redirectUrl: z.optional(z.url("must be a URL")),
  confinement: z.optional(z.looseObject({ wrap: callback, checkUrl: callback, env: z.looseObject({}) })),
  name: setting,
});

export function checkOptions(options: McpOptions): void {
  check(pluginOptions, options, []);
  const prefixes = new Map<string, string>();
  for (const [name, config] of Object.entries(options.mcpServers ?? {})) {
    check("url" in config ? httpServer : stdioServer, config, ["mcpServers", name]);
    const rival = prefixes.get(prefixOf(name));
    if (rival !== undefined) {
      refuse(["mcpServers", name], `would share tool names with "${rival}": rename one`);
    }
    prefixes.set(prefixOf(name), name);
  }
}

function check(schema: z.ZodMiniType, value: unknown, path: PropertyKey[]): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue?.code === "unrecognized_keys") refuse([...path, ...issue.keys.slice(0, 1)], "is not an option");
  if (issue) refuse([...path, ...issue.path], issue.message);
}

function refuse(path: PropertyKey[], problem: string): never {
  throw new TypeError(`mcp: "${path.join(".") || "options"}" ${problem}.`);
}
