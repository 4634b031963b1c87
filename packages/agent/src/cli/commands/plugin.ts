import { resolve } from "node:path";
import { type ListedPlugin, listPlugins, scaffoldPlugin, setPluginEnabled } from "@vellumai/loader";
import type { Plugin } from "@vellumai/plugin-api";
import type { AgentOptions } from "../../create-agent.js";
import { DEFAULT_NAMES, defaultPlugins, OFF_UNTIL_CONFIGURED } from "../../default-plugins.js";
import type { Invocation, Standalone } from "../invocation.js";
import { UsageError } from "../status.js";
import { print, printJson, warn } from "../terminal/output.js";
import { type Extras, extrasOf } from "../workspace/plugin-extras.js";
import { defaultsFor } from "../workspace/plugins.js";

type Row = Omit<ListedPlugin, "path"> & Partial<Omit<Extras, "problems">> & { readonly path: string | null };

export { create as new };

async function create(_: Standalone, name: string): Promise<void> {
  const files = await scaffoldPlugin(resolve(name), name);
  print(`Wrote ${name}/ with:\n${files.map((file) => `  ${file}`).join("\n")}

Next:
  cd ${name} && npm test
  vellum-agent plugin check .
  vellum-agent chat --plugin . --watch`);
}

export async function list(invocation: Invocation): Promise<void> {
  const { flags, workspace } = invocation;
  const mcpServers = workspace.config.mcpServers as AgentOptions["mcpServers"];
  const defaults = await defaultsFor(invocation);
  const running = await defaultPlugins({ defaults, mcpServers, workingDir: process.cwd() });
  const own = await listPlugins(workspace.dir, { ...workspace.sources, start: true });
  const isReplaced = (name: string): boolean =>
    own.some((row) => row.name === name && row.enabled && row.canStart);
  const builtIn = DEFAULT_NAMES.filter((name) => !isReplaced(name)).map((name) => defaultRow(name, running));
  const rows = [...builtIn, ...(await Promise.all(own.map(withExtras)))];

  const rank = ({ enabled, canStart, order }: Row): number =>
    enabled && canStart ? ["first", null, "last"].indexOf(order) : 3;
  for (const [index, row] of rows.sort((a, b) => rank(a) - rank(b)).entries()) {
    if (flags.json) printJson(row);
    else printRow(row, index + 1);
  }
}

export function enable(invocation: Invocation, name: string): Promise<void> {
  return setEnabled(invocation, name, true);
}

export function disable(invocation: Invocation, name: string): Promise<void> {
  return setEnabled(invocation, name, false);
}

async function setEnabled({ workspace }: Invocation, name: string, enabled: boolean): Promise<void> {
  const { dir, sources, config, configFile } = workspace;
  await setPluginEnabled(dir, name, enabled, { ...sources, defaults: DEFAULT_NAMES });
  if (enabled && config.defaults?.[name] === false) {
    throw new UsageError(`${name} stays off until you remove "defaults.${name}" from ${configFile}.`);
  }
  const isIdle = enabled && OFF_UNTIL_CONFIGURED.some((other) => other === name);
  print(
    `${enabled ? "Enabled" : "Disabled"} ${name}.${isIdle ? " It runs only if config.json sets it up." : ""}`,
  );
  if (name === "permissions" && !enabled) warn("Every tool, the shell included, now runs without asking.");
}

async function withExtras(row: ListedPlugin): Promise<Row> {
  if (!row.enabled || !row.canStart) return row;
  const extras = await extrasOf(row.name, row.path);
  return { ...row, ...extras, problems: [...row.problems, ...extras.problems] };
}

function defaultRow(name: string, running: readonly Plugin[]): Row {
  const plugin = running.find((each) => each.name === name);
  return {
    name,
    path: null,
    enabled: plugin !== undefined,
    canStart: true,
    isolated: false,
    sandboxed: false,
    notIsolatedBecause: null,
    order: plugin?.order ?? null,
    critical: plugin?.critical ?? false,
    hooks: Object.keys(plugin?.hooks ?? {}) as never,
    tools: plugin?.tools?.map((tool) => String(tool.name)) ?? [],
    problems: [],
  };
}

function printRow(row: Row, position: number): void {
  const { name, path, enabled, canStart, order, critical, isolated, notIsolatedBecause } = row;
  const traits = [
    path ?? "default",
    order,
    critical && "critical",
    row.sandboxed ? "in a sandbox" : isolated && "in its own process",
  ];
  const title = `${name} (${traits.filter(Boolean).join(", ")})`;
  if (!enabled) print(`off ${title}`, "dim");
  else if (canStart) print(`${position}. ${title}`, "bold");
  else print(`cannot start: ${title}`, "red");
  if (notIsolatedBecause)
    print(`    not isolated: it runs in the agent's process, since ${notIsolatedBecause}`);
  const parts = { hooks: row.hooks, tools: row.tools, skills: row.skills, "MCP servers": row.servers };
  for (const [label, names] of Object.entries(parts))
    if (names?.length) print(`    ${label}: ${names.join(", ")}`);
  for (const { file, message, severity } of row.problems) {
    print(`    ${severity}: ${file}: ${message}`, severity === "error" ? "red" : "yellow");
  }
}
