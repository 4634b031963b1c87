import { AgentError, type LoadedPlugin, type PluginInfo } from "@vellumai/runtime";
import type { Assembly } from "./assemble.js";
import type { LoadProblem } from "./problems.js";
import { findSources, folderSource, isEnabled, type LoadOptions, type Source } from "./sources.js";

/** A plugin as its files describe it. A disabled one is never imported, so it lists no hooks or tools. */
export interface ListedPlugin extends Omit<PluginInfo, "problem"> {
  readonly path: string;
  readonly enabled: boolean;
  readonly problems: readonly LoadProblem[];
}

/**
 * Loads every enabled plugin, for one runtime. A bad file costs only itself, and is named in `problems`.
 * Rejects with `invalid_plugin` if a critical plugin is not whole.
 */
export async function loadPlugins(
  workspaceDir: string,
  options?: LoadOptions,
): Promise<{ plugins: LoadedPlugin[]; problems: LoadProblem[] }> {
  const plugins: LoadedPlugin[] = [];
  const found: LoadProblem[] = [];
  for (const source of (await findSources(workspaceDir, options)).filter(isEnabled)) {
    const { plugin, isCritical, problems } = await loadSource(source);
    if (isCritical && !plugin) {
      const causes = problems.errors.map(({ file, message }) => `\n  ${file}: ${message}`).join("");
      throw new AgentError(
        "invalid_plugin",
        `The critical plugin "${source.name}" did not load. Mend it or disable it.${causes}`,
      );
    }
    if (plugin) plugins.push(plugin);
    found.push(...problems.all);
  }
  return { plugins, problems: found };
}

/** Loads one folder, disabled or not. `plugin` is null if it is unusable, or critical and not whole. */
export async function loadPlugin(
  dir: string,
): Promise<{ plugin: LoadedPlugin | null; problems: LoadProblem[] }> {
  const { plugin, problems } = await loadSource(folderSource(dir));
  return { plugin, problems: problems.all };
}

/** Every plugin that `loadPlugins` would consider, disabled and broken ones included, in chain order. */
export async function listPlugins(workspaceDir: string, options?: LoadOptions): Promise<ListedPlugin[]> {
  const listed: ListedPlugin[] = [];
  for (const source of await findSources(workspaceDir, options)) {
    const assembly = isEnabled(source) ? await loadSource(source) : undefined;
    const plugin = assembly?.plugin;
    listed.push({
      name: source.name,
      path: plugin?.origin.path ?? source.dir,
      enabled: assembly !== undefined,
      order: plugin?.order ?? null,
      critical: assembly?.isCritical ?? false,
      hooks: assembly?.ownHooks ?? [],
      tools: plugin?.tools?.map(({ name }) => String(name)) ?? [],
      problems: assembly?.problems.all ?? [],
    });
  }
  const rank = ({ order }: ListedPlugin): number => ["first", null, "last"].indexOf(order);
  return listed.sort((a, b) => rank(a) - rank(b));
}

/** A workspace with no plugins never pays for the compiler. */
export async function loadSource(source: Source): Promise<Assembly> {
  const { assemble } = await import("./assemble.js");
  return assemble(source);
}
