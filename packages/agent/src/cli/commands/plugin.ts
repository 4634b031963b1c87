import { resolve } from "node:path";
import {
  type ListedPlugin,
  listPlugins,
  loadPlugin,
  scaffoldPlugin,
  setPluginEnabled,
} from "@vellumai/loader";
import type { Plugin } from "@vellumai/plugin-api";
import type { AgentOptions } from "../../create-agent.js";
import { DEFAULT_NAMES, defaultPlugins, OFF_UNTIL_CONFIGURED } from "../../default-plugins.js";
import type { Invocation } from "../invocation.js";
import { Status, UsageError } from "../status.js";
import { print, printJson, warn } from "../terminal/output.js";
import { defaultsFor } from "../workspace/plugins.js";
import { findWorkspace } from "../workspace/workspace.js";

type Listing = Invocation<{ json?: boolean }>;
type Row = Omit<ListedPlugin, "path"> & { readonly path: string | null };

export async function create(_: Invocation, name: string): Promise<void> {
  const files = await scaffoldPlugin(resolve(name), name);
  print(`Wrote ${name}/ with:\n${files.map((file) => `  ${file}`).join("\n")}

Next:
  cd ${name} && npm test
  vellum-agent plugin check .
  vellum-agent chat --plugin . --watch`);
}

export async function check({ flags, lifetime }: Listing, dir: string): Promise<number> {
  const { checkPlugin } = await import("@vellumai/testing");
  const { plugin, problems } = await loadPlugin(dir);
  const loading = { name: "loading", problems: problems.map(({ file, message }) => `${file}: ${message}`) };
  const fresh = async (): Promise<Plugin> => (await loadPlugin(dir)).plugin as Plugin;
  const checks = [loading, ...(plugin ? (await lifetime.unlessStopped(checkPlugin(fresh))).checks : [])];

  for (const { name, problems } of checks) {
    const ok = problems.length === 0;
    if (flags.json) printJson({ name, ok, problems });
    else print([`${ok ? "✓" : "✗"} ${name}`, ...problems].join("\n    "), ok ? "green" : "red");
  }
  return checks.every(({ problems }) => problems.length === 0) ? Status.ok : Status.failed;
}

export async function list({ flags }: Listing): Promise<void> {
  const workspace = await findWorkspace(flags);
  const mcpServers = workspace.config.mcpServers as AgentOptions["mcpServers"];
  const defaults = await defaultsFor(flags, workspace);
  const running = await defaultPlugins({ defaults, mcpServers, workingDir: process.cwd() });
  const rows = [
    ...DEFAULT_NAMES.map((name) =>
      defaultRow(
        name,
        running.find((plugin) => plugin.name === name),
      ),
    ),
    ...(await listPlugins(workspace.dir, workspace.sources)),
  ];

  const rank = ({ enabled, order }: Row): number => (enabled ? ["first", null, "last"].indexOf(order) : 3);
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

async function setEnabled({ flags }: Invocation, name: string, enabled: boolean): Promise<void> {
  const { dir, sources, config, configFile } = await findWorkspace(flags);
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

function defaultRow(name: string, plugin: Plugin | undefined): Row {
  return {
    name,
    path: null,
    enabled: plugin !== undefined,
    order: plugin?.order ?? null,
    critical: plugin?.critical ?? false,
    hooks: Object.keys(plugin?.hooks ?? {}) as never,
    tools: plugin?.tools?.map((tool) => String(tool.name)) ?? [],
    problems: [],
  };
}

function printRow(
  { name, path, enabled, order, critical, hooks, tools, problems }: Row,
  position: number,
): void {
  const traits = [path ?? "default", order, critical && "critical"].filter(Boolean).join(", ");
  print(`${enabled ? `${position}.` : "off"} ${name} (${traits})`, enabled ? "bold" : "dim");
  if (hooks.length > 0) print(`    hooks: ${hooks.join(", ")}`);
  if (tools.length > 0) print(`    tools: ${tools.join(", ")}`);
  for (const { file, message } of problems) print(`    problem: ${file}: ${message}`, "red");
}
