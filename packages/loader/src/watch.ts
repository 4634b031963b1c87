import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { PluginInfo, Runtime } from "@vellumai/runtime";
import type { Assembly } from "./assemble.js";
import { stepsWithin } from "./files.js";
import { loadSource } from "./load.js";
import { describeError, type LoadProblem } from "./problems.js";
import { codeDir, findSources, isEnabled, type LoadOptions, type Source } from "./sources.js";

export interface WatchOptions extends LoadOptions {
  onProblem?: (problem: LoadProblem) => void;
  /** A plugin was added, replaced or removed. */
  onReload?: (name: string, change: "loaded" | "unloaded") => void;
}

/** Saving several files at once causes one reload. */
const SETTLE_MS = 100;
const GATE = "pre-tool-use";
/** Other files cause no reload, so a plugin that writes beside its code does not reload for ever. */
const WATCHED_FILE = /\.[cm]?[jt]s$|^((package|config|tsconfig|tools)\.json|\.disabled)$/i;

/**
 * Keeps a runtime that was given `loadPlugins(workspaceDir, options)` in step with the files. Runs under way
 * finish with the old version, and a broken edit keeps it. Resolves, once watching, to a function that stops.
 */
export async function watchPlugins(
  runtime: Pick<Runtime, "plugins">,
  workspaceDir: string,
  options: WatchOptions = {},
): Promise<() => Promise<void>> {
  const { watch } = await import("chokidar");
  const workspace = resolve(workspaceDir);
  const root = join(workspace, "plugins");
  await mkdir(root, { recursive: true, mode: 0o700 });
  const sources = await findSources(workspace, options);
  const reloader = new Reloader(runtime, sources, options);
  const inside = [join(workspace, "hooks"), join(workspace, "skills")];
  const folders = [...inside, ...sources.flatMap(foldersOf).filter((dir) => !stepsWithin(root, dir))];

  const isWatched = (path: string): boolean => {
    const ways = [stepsWithin(root, path)?.slice(1), ...folders.map((dir) => stepsWithin(dir, path))];
    const isCode = (steps?: string[] | null): boolean =>
      Boolean(steps && steps[0] !== "data" && !steps.some((step) => ["node_modules", ".git"].includes(step)));
    return path === workspace || ways.some(isCode);
  };
  const outside = folders.filter((dir) => !inside.includes(dir));
  const watcher = watch([workspace, ...outside], {
    ignoreInitial: true,
    ignored: (path) => !isWatched(path),
  });

  const changed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let reloading = Promise.resolve();
  const report = (error: unknown): void => reloader.fail(basename(workspace), workspace, error);
  const reload = async (): Promise<void> => {
    const paths = [...changed];
    changed.clear();
    await reloader.apply(await findSources(workspace, options), paths);
  };

  watcher.on("error", report).on("all", (event, path) => {
    if (event !== "unlinkDir" && !WATCHED_FILE.test(basename(path))) return;
    changed.add(path);
    clearTimeout(timer);
    timer = setTimeout(() => {
      reloading = reloading.then(reload).catch(report);
    }, SETTLE_MS);
  });
  await once(watcher as never, "ready");

  return async () => {
    await watcher.close();
    clearTimeout(timer);
    await reloading;
  };
}

function foldersOf(source: Source): readonly string[] {
  return source.skillFolders ?? [codeDir(source)];
}

function foldersByName(sources: readonly Source[]): Map<string, string> {
  return new Map(sources.map((source) => [source.name, codeDir(source)]));
}

/** Files vanish by accident, as in a change of branch. That must not let through what these would stop. */
function guards({ critical, hooks }: PluginInfo): boolean {
  return critical || hooks.includes(GATE);
}

class Reloader {
  /** The plugins that came from files. No other is ever replaced or removed. */
  readonly #owned: Set<string>;
  /** Where each plugin was at the last look. */
  #seen: Map<string, string>;

  constructor(
    private readonly runtime: Pick<Runtime, "plugins">,
    sources: readonly Source[],
    private readonly options: WatchOptions,
  ) {
    this.#seen = foldersByName(sources);
    this.#owned = new Set(
      sources.filter((source) => isEnabled(source) && !source.refusal).map(({ name }) => name),
    );
  }

  async apply(sources: readonly Source[], paths: readonly string[]): Promise<void> {
    for (const name of this.#owned) {
      const named = sources.filter((source) => source.name === name);
      if (named.some(isEnabled)) continue;
      const running = this.#running(name);
      if (named.length > 0 || !running || !guards(running)) {
        await this.#unload(name, named.length > 0 ? "disable" : "uninstall");
      } else if (this.#seen.has(name)) {
        const message = "Its files are gone, but it guards the agent, so it runs until a restart.";
        this.fail(name, this.#seen.get(name) as string, message);
      }
    }
    this.#seen = foldersByName(sources);
    for (const source of sources.filter(isEnabled)) {
      const holds = (path: string): boolean =>
        [...foldersOf(source), source.stateDir].some((dir) => stepsWithin(dir, path));
      if (!paths.some(holds)) continue;
      await this.#load(source).catch((error) => this.fail(source.name, codeDir(source), error));
    }
  }

  fail(plugin: string, file: string, error: unknown): void {
    this.options.onProblem?.({ plugin, file, message: describeError(error), severity: "error" });
  }

  async #load(source: Source): Promise<void> {
    const running = this.#running(source.name);
    if (running && !this.#owned.has(source.name)) {
      throw new Error("The runtime has its own plugin of this name. Rename this one, or restart.");
    }
    const assembly = await loadSource(source, this.options);
    await this.#swapIn(assembly, running).finally(assembly.release);
  }

  async #swapIn({ plugin, problems }: Assembly, running: PluginInfo | undefined): Promise<void> {
    for (const problem of problems.all) this.options.onProblem?.(problem);
    if (!plugin || (running && problems.errors.length > 0)) return;
    const lost = running?.hooks.find((hook) => (running.critical || hook === GATE) && !plugin.hooks?.[hook]);
    if (lost) throw new Error(`Its ${lost} hook is gone, so the old version runs until a restart.`);
    await this.runtime.plugins.load(plugin);
    this.#owned.add(plugin.name);
    this.options.onReload?.(plugin.name, "loaded");
  }

  async #unload(name: string, reason: "disable" | "uninstall"): Promise<void> {
    this.#owned.delete(name);
    if (!this.#running(name)) return;
    await this.runtime.plugins.unload(name, reason);
    this.options.onReload?.(name, "unloaded");
  }

  #running(name: string): PluginInfo | undefined {
    return this.runtime.plugins.list().find((plugin) => plugin.name === name && plugin.problem === null);
  }
}
