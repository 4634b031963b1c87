import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import {
  CONFINED,
  type Confined,
  checkOptions,
  DATA_FOLDER,
  type McpServerConfig,
  type PluginFolder,
} from "./options.js";
import { VARIABLE } from "./variables.js";

type Servers = Record<string, McpServerConfig>;

export interface ServerProblem {
  readonly file: string;
  readonly message: string;
}

/** The servers that these plugins name, after those already `known`. It starts none, and a bad one costs only itself. */
export function readPluginServers(
  folders: readonly PluginFolder[],
  known: Readonly<Servers> = {},
): { servers: Servers; problems: ServerProblem[] } {
  const [servers, problems] = [{ ...known }, [] as ServerProblem[]];
  const attempt = (file: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      problems.push({ file, message: (error as Error).message });
    }
  };
  const add = (name: string, config: unknown, folder: PluginFolder): void => {
    if (Object.hasOwn(servers, name))
      throw new Error(`Another MCP server is named "${name}", and is used instead.`);
    checkOptions({ mcpServers: { ...servers, [name]: config as McpServerConfig } });
    servers[name] = placed(config as McpServerConfig, folder);
  };
  for (const folder of folders) {
    attempt(folder.path, () => {
      // A plugin for several hosts has both files, with the same servers.
      const found = readdirSync(folder.path).filter((name) => /^\.?mcp\.json$/i.test(name));
      const file = found.length > 0 && join(folder.path, found.sort().at(-1) as string);
      if (!file) return;
      attempt(file, () => {
        for (const [name, config] of entriesIn(file)) attempt(file, () => add(name, config, folder));
      });
    });
  }
  return { servers, problems };
}

/** The servers stand under `mcpServers` or `servers`, or make up the whole file. */
function entriesIn(file: string): [string, unknown][] {
  const bytes = readFileSync(file);
  const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
  if (/[\0\ufffd]/.test(text))
    throw new Error("It is not text in UTF-8, or in UTF-16 with a byte-order mark.");
  const errors: ParseError[] = [];
  const json = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`It is not valid JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`);
  }
  const listed = json?.mcpServers ?? json?.servers ?? json;
  if (typeof listed !== "object" || !listed || Array.isArray(listed)) {
    throw new Error('It must have an object of servers, by name, under "mcpServers".');
  }
  return Object.entries(listed).filter(([name]) => name !== "$schema");
}

/** A plugin's server starts in the plugin's folder, and knows that and its data folder by either format's names. */
function placed(
  given: McpServerConfig,
  { path, storageDir, confinement }: PluginFolder,
): McpServerConfig & Confined {
  const config: McpServerConfig & Confined = { ...given, ...(confinement && { [CONFINED]: confinement }) };
  if ("url" in config) return config;
  const [root, data] = [resolve(path), resolve(storageDir)];
  const places = { PLUGIN_ROOT: root, PLUGIN_DATA: data, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };
  const values: NodeJS.ProcessEnv = { ...(confinement?.env ?? process.env), ...places };
  const fill = (text: string): string =>
    text.replace(VARIABLE, (whole, name: string, fallback?: string) => values[name] || (fallback ?? whole));
  // Other variables in `env` are read at connection, which keeps their values out of messages.
  const fillPlaces = (text: string): string =>
    text.replace(VARIABLE, (whole, name: string) => (name in places ? fill(whole) : whole));
  const env = Object.entries(config.env ?? {}).map(([name, value]) => [name, fillPlaces(value)]);
  const command = fill(config.command);
  return {
    ...config,
    [DATA_FOLDER]: data,
    command: /^\.\.?\//.test(command) ? resolve(root, command) : command,
    args: config.args?.map(fill),
    cwd: resolve(root, fill(config.cwd ?? ".")),
    env: { ...Object.fromEntries(env), ...places },
  };
}
