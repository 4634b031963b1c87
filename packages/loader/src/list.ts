import { createRuntime, type PluginInfo } from "@vellumai/runtime";
import type { Assembly } from "./assemble.js";
import { loadSource } from "./load.js";
import { NO_MODEL } from "./no-model.js";
import type { LoadProblem } from "./problems.js";
import { codeDir, findSources, hasGrant, isEnabled, type LoadOptions, type Source } from "./sources.js";

/** A plugin as its files describe it. A disabled one is never imported, so it lists no hooks or tools. */
export interface ListedPlugin extends Omit<PluginInfo, "problem"> {
  readonly path: string;
  readonly enabled: boolean;
  /** False if it is enabled and nothing of it would run. */
  readonly canStart: boolean;
  /** True if its code runs in a process of its own. */
  readonly isolated: boolean;
  /** True if it is confined to its permissions. */
  readonly sandboxed: boolean;
  /** Why its code runs in the agent's process; null if it does not, or has none. */
  readonly notIsolatedBecause: string | null;
  readonly problems: readonly LoadProblem[];
}

export interface ListOptions extends LoadOptions {
  /** Also runs each plugin's `init` and `shutdown`, with an empty store and no model, to see that it starts. */
  start?: boolean;
}

/** Every plugin that `loadPlugins` would consider, disabled and broken ones included, in chain order. */
export async function listPlugins(workspaceDir: string, options: ListOptions = {}): Promise<ListedPlugin[]> {
  const sources = await findSources(workspaceDir, options);
  const assemblies = await Promise.all(
    sources.map((source) => (isEnabled(source) ? loadSource(source, options) : undefined)),
  );
  const loaded = assemblies.filter((assembly) => assembly !== undefined);
  const skipped = options.start ? await tryStarting(loaded) : [];
  await Promise.all(loaded.map(({ release }) => release?.()));

  const listed = sources.map((source, index) => describe(source, assemblies[index], skipped));
  const rank = ({ order }: ListedPlugin): number => ["first", null, "last"].indexOf(order);
  return listed.sort((a, b) => rank(a) - rank(b));
}

/** Gives those that did not start. None counts as critical here, so that each is tried. */
async function tryStarting(assemblies: readonly Assembly[]): Promise<PluginInfo[]> {
  const plugins = assemblies.flatMap(({ plugin }) => (plugin ? { ...plugin, critical: false } : []));
  const logger = { debug() {}, info() {}, warn() {}, error() {}, child: () => logger };
  const runtime = await createRuntime({ profiles: NO_MODEL, plugins, logger });
  const skipped = runtime.plugins.list().filter(({ problem }) => problem !== null);
  await runtime.close();
  return skipped;
}

function describe(
  source: Source,
  assembly: Assembly | undefined,
  skipped: readonly PluginInfo[],
): ListedPlugin {
  const plugin = assembly?.plugin;
  const failure = skipped.find(({ name }) => name === plugin?.name)?.problem;
  if (failure) assembly?.problems.fail(codeDir(source), failure);
  return {
    name: source.name,
    path: codeDir(source),
    enabled: assembly !== undefined,
    canStart: plugin !== null && !failure,
    isolated: assembly?.isIsolated ?? false,
    sandboxed: plugin ? plugin.origin.confinement !== undefined : hasGrant(source),
    notIsolatedBecause: assembly?.notIsolatedBecause ?? null,
    order: plugin?.order ?? null,
    critical: assembly?.isCritical ?? false,
    hooks: assembly?.ownHooks ?? [],
    tools: plugin?.tools?.map(({ name }) => String(name)) ?? [],
    problems: assembly?.problems.all ?? [],
  };
}
