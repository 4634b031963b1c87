import type { Confinement, RiskLevel } from "@vellumai/plugin-api";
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
}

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
export type Confined = { readonly [CONFINED]?: Confinement };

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
  /** Streamable HTTP, unless it is `sse`. */
  type?: "http" | "streamable-http" | "sse";
  /** May name a variable as `${NAME}`, as may a header. */
  url: string;
  headers?: Readonly<Record<string, string>>;
}

function milliseconds(least: number): z.ZodMiniType {
  const problem = `must be a whole number of milliseconds, at least ${least} and under 2^31`;
  return z.optional(z.int(problem).check(z.gte(least, problem), z.lt(2 ** 31, problem)));
}

const text = z.string("must be a string");
const flag = z.optional(z.boolean("must be true or false"));
const list = z.optional(z.array(text, "must be a list of strings"));
const table = z.optional(z.record(text, text, "must be an object of strings"));

const common = {
  disabled: flag,
  deferred: flag,
  tools: list,
  riskLevel: z.optional(z.enum(["low", "medium", "high"], 'must be "low", "medium" or "high"')),
  trustHints: flag,
  timeoutMs: milliseconds(1),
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
  headers: table,
});
const pluginOptions = z.strictObject({
  mcpServers: z.optional(z.record(text, z.looseObject({}, "must be an object"), "must be an object")),
  pluginFolders: z.optional(z.array(z.object({ path: text, storageDir: text }), "must be a list")),
  startupWaitMs: milliseconds(0),
  retryDelayMs: milliseconds(1),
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
