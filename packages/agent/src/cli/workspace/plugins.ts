import { existsSync } from "node:fs";
import { join } from "node:path";
import { disabledDefaults, type LoadProblem, loadPlugins, watchPlugins } from "@vellumai/loader";
import type { McpPlugin } from "@vellumai/plugin-mcp";
import { isExcluded, type WorkspaceOptions } from "@vellumai/plugin-workspace";
import type { LoadedPlugin, Runtime } from "@vellumai/runtime";
import {
  DEFAULT_NAMES,
  type DefaultPluginOptions,
  type DefaultPlugins,
  defaultPlugins,
} from "../../default-plugins.js";
import { sqliteFiles } from "../../store-at.js";
import type { Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import { note, warn } from "../terminal/output.js";
import { skillFolders, TRUST_FOLDER } from "./skills.js";
import type { Workspace } from "./workspace.js";

/** What an agent here runs. The MCP plugin, if it is on, is built now so that the command can keep hold of it. */
export async function pluginsFor(
  invocation: Invocation,
): Promise<{ defaults: DefaultPlugins; plugins: LoadedPlugin[]; mcp?: McpPlugin }> {
  const { workspace } = invocation;
  const [defaults, plugins] = [await defaultsFor(invocation), await workspacePlugins(workspace)];
  const onlyMcp = { ...Object.fromEntries(DEFAULT_NAMES.map((name) => [name, false])), mcp: defaults.mcp };
  const options = { defaults: onlyMcp, mcpServers: workspace.config.mcpServers, plugins };
  const [mcp] = (await defaultPlugins(options as DefaultPluginOptions)) as McpPlugin[];
  return { defaults: { ...defaults, mcp: mcp ?? false }, plugins, mcp };
}

/** The default plugins' settings: config.json, with the flags added and the disabled ones off. */
export async function defaultsFor(invocation: Invocation): Promise<DefaultPlugins> {
  const { flags, workspace } = invocation;
  const settings = { ...workspace.config.defaults };
  const disabled = await disabledDefaults(workspace.dir);
  for (const name of DEFAULT_NAMES) if (disabled.includes(name)) settings[name] = false;

  /** Adds to an option of a plugin that is on. A list is extended; the plugin reports any other type. */
  const extend = (name: string, option: string, value: readonly string[] | true | undefined): void => {
    const setting = settings[name] ?? true;
    if (setting === false || value === undefined) return;
    const options = setting === true ? {} : setting;
    const given = options[option] ?? [];
    const extended = value === true || (Array.isArray(given) ? [...given, ...value] : given);
    settings[name] = { ...options, [option]: extended };
  };

  if (settings.permissions === false && (flags.deny || flags.readOnly)) {
    throw new UsageError("--deny and --read-only need the permissions plugin, which is turned off.");
  }
  if (typeof settings.workspace === "object" && "workingDir" in settings.workspace) {
    throw new UsageError("config.json cannot set a workingDir: the command works where it is run.");
  }
  extend("permissions", "allow", flags.allow);
  extend("permissions", "deny", flags.deny);
  extend("permissions", "readOnly", flags.readOnly || undefined);
  extend("workspace", "exclude", ownFiles(invocation));
  if (flags.sandbox || workspace.config.sandbox) {
    // Only what exists can be hidden from a command, which could otherwise make the plugins/ that is missing.
    if (await isExcluded(".", { exclude: [workspace.dir] })) {
      throw new UsageError(`A sandbox cannot work inside the workspace, ${workspace.dir}.`);
    }
    extend("workspace", "exclude", [workspace.dir]);
  }
  if (settings.skills !== false) extend("skills", "folders", skillFolders(workspace));
  return settings;
}

/** Loads the workspace's plugins and those of `--plugin`, and reports their problems. */
export async function workspacePlugins(
  { dir, sources }: Workspace,
  onProblem: (problem: LoadProblem) => void = report,
): Promise<LoadedPlugin[]> {
  const missing = sources.paths.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`--plugin: there is no folder ${missing}.`);
  // Plugins written for Vellum Assistant find their data through this.
  process.env.VELLUM_WORKSPACE_DIR = dir;
  const { plugins, problems } = await loadPlugins(dir, sources);
  for (const problem of problems) onProblem(problem);
  return plugins;
}

/** Reloads plugins as they change, until the returned function is called. */
export function watch(runtime: Runtime, { dir, sources }: Workspace): Promise<() => Promise<void>> {
  const onReload = (name: string, change: string): void => note(`(plugin ${name} ${change})`);
  return watchPlugins(runtime, dir, { ...sources, onProblem: report, onReload });
}

function report({ plugin, file, message }: LoadProblem): void {
  warn(`plugin ${plugin}, ${file}: ${message}`);
}

/** What the file tools may not touch, whether or not they are on. */
export function closedPaths(invocation: Invocation): string[] {
  const { exclude = [] } = (invocation.workspace.config.defaults?.workspace ?? {}) as WorkspaceOptions;
  return [...exclude, ...ownFiles(invocation)];
}

/** They hold secrets, other conversations, what redactors hide, and code that the next start would run. */
function ownFiles({ flags: { record }, workspace }: Invocation): string[] {
  const { dir, configFile, storeFile, pluginDataDir } = workspace;
  const names = ["config.json", "plugins", "hooks", "skills", "node_modules", ".cache", TRUST_FOLDER];
  const files = [
    configFile,
    pluginDataDir,
    ...sqliteFiles(storeFile),
    ...names.map((name) => join(dir, name)),
  ];
  return record ? [record, ...files] : files;
}
