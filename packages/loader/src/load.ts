import { resolve } from "node:path";
import type { Permissions } from "@vellumai/plugin-api";
import { AgentError, type LoadedPlugin } from "@vellumai/runtime";
import type { Assembly } from "./assemble.js";
import type { LoadProblem } from "./problems.js";
import { findSources, folderSource, isEnabled, type LoadOptions, type Source } from "./sources.js";

/**
 * Loads every enabled plugin, each in a process of its own. A bad file costs only itself, and is named in
 * `problems`. Rejects with `invalid_plugin` if a plugin that is, or may be, critical is not whole.
 */
export async function loadPlugins(
  workspaceDir: string,
  options: LoadOptions = {},
): Promise<{ plugins: LoadedPlugin[]; problems: LoadProblem[] }> {
  const sources = (await findSources(workspaceDir, options)).filter(isEnabled);
  const assemblies = await Promise.all(sources.map((source) => loadSource(source, options)));
  const broken = assemblies.findIndex(({ isCritical, plugin }) => isCritical && !plugin);
  if (broken >= 0) {
    await Promise.all(assemblies.map(({ release }) => release?.()));
    const causes = assemblies[broken]?.problems.errors.map(({ file, message }) => `\n  ${file}: ${message}`);
    const subject = `The plugin "${sources[broken]?.name}" did not load, and is or may be critical.`;
    throw new AgentError("invalid_plugin", `${subject} Mend it or disable it.${causes?.join("")}`);
  }
  return {
    plugins: assemblies.flatMap(({ plugin }) => plugin ?? []),
    problems: assemblies.flatMap(({ problems }) => problems.all),
  };
}

export interface LoadOneOptions extends Pick<LoadOptions, "isolate" | "secretEnv" | "sandbox"> {
  /** Under `sandbox`, the plugin gets what its manifest asks for and this grants. */
  grant?: Permissions;
  /** Its settings, in place of its config.json. */
  config?: unknown;
  /** Holds the compiler's cache, and is given to the plugin as `VELLUM_WORKSPACE_DIR`. */
  workspaceDir?: string;
}

/**
 * Loads one folder, disabled or not, as `loadPlugins` would. `plugin` is null if it is unusable, or critical
 * and not whole.
 */
export async function loadPlugin(
  dir: string,
  { workspaceDir, grant, config, ...options }: LoadOneOptions = {},
): Promise<{ plugin: LoadedPlugin | null; problems: LoadProblem[] }> {
  const source = { ...folderSource(dir), config, workspaceDir: workspaceDir && resolve(workspaceDir) };
  const { plugin, problems } = await loadSource(source, {
    ...options,
    grants: grant && { [source.name]: grant },
  });
  return { plugin, problems: problems.all };
}

/** What the manifest in a folder asks for, and whether it has `permissions` at all. It runs no code. */
export async function permissionsOf(
  dir: string,
): Promise<{ asked: Required<Permissions>; isDeclared: boolean }> {
  return (await import("./sandbox/confine.js")).askedIn(dir);
}

/** A workspace with no plugins never pays for the rest of the loader. */
export async function loadSource(source: Source, options: LoadOptions): Promise<Assembly> {
  if (options.grants && !options.sandbox) {
    throw new AgentError("invalid_config", "A grant limits nothing unless `sandbox` is set.");
  }
  const { assemble } = await import("./assemble.js");
  return assemble(source, options);
}
