import type { HookName, Plugin, PluginTools, ShutdownReason, ToolDefinition } from "@vellumai/plugin-api";
import { Mutex } from "async-mutex";
import type { LoadedPlugin } from "../api/options.js";
import type { PluginInfo } from "../api/runtime.js";
import { AgentError, messageOf } from "../errors/errors.js";
import type { PipelineServices } from "../hooks/pipeline.js";
import { CALL_TOOL, SEARCH_TOOL } from "../log/deferred-call.js";
import { Pending } from "../waiting/pending.js";
import { byOrder, type Instance, PluginSet } from "./plugin-set.js";
import { assertPlugin } from "./plugin-shape.js";
import { compileTool, type Tool } from "./tool.js";

/** Gives a plugin its host, and the means to start and stop it. */
export type Installer = (
  plugin: Plugin | LoadedPlugin,
  tools: PluginTools,
) => Omit<Instance, "plugin" | "tools">;

/** Gives the plugins that a tenant must have. */
export type PluginSource = () => Promise<readonly Plugin[]>;

const NOT_LOADED = new AgentError("plugin_init_failed", "The tenant's plugins have not been loaded.");

/** Stands as the plugin of the `tools` option. Those tools' `host.store` keys are kept under its name. */
const EMBEDDER: Plugin = { name: "(tools)" };

/** Loads, swaps and unloads plugins. A replaced one shuts down when the last run that uses it ends. */
export class PluginRegistry {
  #current: PluginSet;
  /** In a tenant's registry: the operator's. */
  readonly #base: PluginRegistry | undefined;
  readonly #source: PluginSource | undefined;
  /** Set until all of the source's plugins have started. */
  #failure: AgentError | undefined;
  #preparing: Promise<void> | undefined;
  readonly #services: PipelineServices;
  readonly #install: Installer;
  readonly #embedder: Instance;
  readonly #inUse = new Set<PluginSet>();
  readonly #retiring = new Map<Instance, ShutdownReason>();
  readonly #skipped = new Map<string, PluginInfo>();
  readonly #stopping = new Pending();
  #instances: readonly Instance[] = [];
  readonly #changing = new Mutex();

  /** `start` is the `tools` option for the operator's registry, and the operator's registry for a tenant's. */
  constructor(
    start: readonly ToolDefinition[] | PluginRegistry,
    services: PipelineServices,
    install: Installer,
    source?: PluginSource,
  ) {
    this.#services = services;
    this.#install = install;
    this.#base = start instanceof PluginRegistry ? start : undefined;
    this.#embedder = start instanceof PluginRegistry ? start.#embedder : this.#instantiate(EMBEDDER, start);
    this.#source = source;
    this.#failure = source && NOT_LOADED;
    this.#current = this.#assemble();
  }

  get current(): PluginSet {
    if (this.#current.base !== this.#base?.current) this.#current = this.#assemble();
    return this.#current;
  }

  /** Like `prepare`, for work that must not go on with a plugin missing. */
  async ready(): Promise<void> {
    await this.prepare();
    this.current.assertComplete();
  }

  /** Loads a tenant's plugins, if any are missing. It never rejects: `current` has the failure until the next try. */
  prepare(): Promise<void> | undefined {
    if (this.#failure) this.#preparing ??= this.#loadSource();
    return this.#preparing;
  }

  /** Unloads all of a tenant's plugins. The next `prepare` starts again from the source. */
  async reset(reason: ShutdownReason): Promise<void> {
    await this.#preparing;
    this.#failure = this.#source && NOT_LOADED;
    this.#current = this.#assemble();
    await this.#unloadAll(reason);
  }

  /** Loads the plugins in chain order. An operator's plugin from files is skipped if it fails, unless it is critical. */
  async loadAll(plugins: readonly (Plugin | LoadedPlugin)[]): Promise<void> {
    const required = plugins.filter((plugin) => !isOptional(plugin));
    for (const plugin of required) assertPlugin(plugin);
    const reserved = new Set(required.flatMap(({ tools = [] }) => tools.map((tool) => tool?.name)));
    for (const plugin of plugins.toSorted(byOrder)) {
      try {
        if (this.#find(plugin.name)) {
          throw new AgentError("invalid_plugin", `Two plugins are named "${plugin.name}".`);
        }
        const taken = isOptional(plugin) && plugin.tools?.find(({ name }) => reserved.has(name));
        if (taken)
          throw new AgentError(
            "invalid_tool",
            `Two tools are named "${taken.name}". Rename that of plugin "${plugin.name}".`,
          );
        await this.load(plugin);
      } catch (thrown) {
        if (this.#base || !isOptional(plugin)) throw thrown;
        this.#skipped.set(plugin.name, describe(plugin, [], messageOf(thrown)));
        this.#services.logger.warn(
          { plugin: plugin.name, path: plugin.origin.path },
          `${messageOf(thrown)} It was skipped.`,
        );
      }
    }
  }

  load(plugin: Plugin | LoadedPlugin): Promise<void> {
    return this.#change(async () => {
      assertPlugin(plugin);
      const clash = this.#base?.current.clashWith(plugin);
      if (clash) throw clash;
      const instance = this.#instantiate(plugin, plugin.tools ?? []);
      await instance.start();
      const old = this.#find(plugin.name);
      this.#skipped.delete(plugin.name);
      this.#instances = old
        ? this.#instances.map((each) => (each === old ? instance : each))
        : [...this.#instances, instance];
      this.#retire(old, "reload");
    });
  }

  unload(name: string, reason: ShutdownReason): Promise<void> {
    return this.#change(async () => {
      const old = this.#find(name);
      this.#skipped.delete(name);
      this.#instances = this.#instances.filter((each) => each !== old);
      this.#retire(old, reason);
    });
  }

  /** Keeps the current plugins loaded until `release`. */
  hold(): PluginSet {
    const set = this.current;
    if (set.users++ > 0) return set;
    this.#inUse.add(set);
    this.#base?.hold();
    return set;
  }

  release(set: PluginSet): void {
    if (--set.users > 0) return;
    this.#inUse.delete(set);
    if (set.base) this.#base?.release(set.base);
    if (this.#retiring.size > 0) this.#stopUnused();
  }

  list(): PluginInfo[] {
    const running = this.current.instances.map(({ plugin, tools }) =>
      describe(plugin, [...tools.keys()], null),
    );
    return [...running, ...this.#skipped.values()];
  }

  shutdown(): Promise<void> {
    return this.#change(async () => {
      const own = this.current.instances.filter((each) => this.#instances.includes(each));
      for (const instance of own.reverse()) {
        this.#instances = this.#instances.filter((each) => each !== instance);
        this.#current = this.#assemble();
        await instance.stop("shutdown");
      }
      if (!this.#base) await this.#embedder.stop("shutdown");
    });
  }

  async #loadSource(): Promise<void> {
    try {
      await this.#unloadAll("reload");
      await this.loadAll((await this.#source?.()) ?? []);
      this.#failure = undefined;
    } catch (cause) {
      const message = `The tenant's plugins could not be loaded: ${messageOf(cause)}`;
      this.#failure = new AgentError("plugin_init_failed", message, { cause });
      this.#services.logger.warn({}, message);
    }
    this.#preparing = undefined;
    this.#current = this.#assemble();
  }

  #unloadAll(reason: ShutdownReason): Promise<unknown> {
    return Promise.all(this.#instances.toReversed().map(({ plugin }) => this.unload(plugin.name, reason)));
  }

  /** Runs changes one at a time. Each resolves once the plugins that are shutting down have stopped. */
  #change(change: () => Promise<void>): Promise<void> {
    return this.#changing.runExclusive(async () => {
      await change();
      await this.#stopping.drained();
    });
  }

  #retire(old: Instance | undefined, reason: ShutdownReason): void {
    this.#current = this.#assemble();
    if (old) this.#retiring.set(old, reason);
    this.#stopUnused();
  }

  #stopUnused(): void {
    for (const [instance, reason] of this.#retiring) {
      if ([...this.#inUse].some((set) => set.instances.includes(instance))) continue;
      this.#retiring.delete(instance);
      this.#stopping.track(instance.stop(reason));
    }
  }

  #assemble(): PluginSet {
    const parts = { embedder: this.#embedder, services: this.#services };
    return new PluginSet(this.#instances, { ...parts, base: this.#base?.current, failure: this.#failure });
  }

  #find(name: string): Instance | undefined {
    return this.#instances.find(({ plugin }) => plugin.name === name);
  }

  #instantiate(plugin: Plugin, definitions: readonly ToolDefinition[]): Instance {
    const tools = new Map<string, Tool>();
    const add = (definition: ToolDefinition, mustBeNew: boolean): void => {
      const tool = compileTool(definition, plugin === EMBEDDER ? null : plugin.name);
      for (const other of this.#othersThan(plugin)) this.#assertFree(tool, other.tools);
      if (tool.info.name === SEARCH_TOOL || tool.info.name === CALL_TOOL) {
        throw new AgentError(
          "invalid_tool",
          `The name "${tool.info.name}" is the runtime's own. Rename the tool.`,
        );
      }
      if (mustBeNew) this.#assertFree(tool, tools);
      tools.set(tool.info.name, tool);
    };
    for (const definition of definitions) add(definition, true);
    const installed = this.#install(plugin, {
      add: (definition) => {
        add(definition, false);
        this.#toolsChanged();
      },
      list: () =>
        [...this.#othersThan(plugin), { tools }].flatMap((each) =>
          [...each.tools.values()].map(({ info }) => info),
        ),
      remove: (name) => void (tools.delete(name) && this.#toolsChanged()),
    });
    return { plugin, tools, ...installed };
  }

  #othersThan(plugin: Plugin): Instance[] {
    const all = [...(this.#base?.current.instances ?? []), ...this.#instances];
    const others = all.filter((other) => other.plugin.name !== plugin.name);
    return plugin === EMBEDDER ? others : [this.#embedder, ...others];
  }

  #assertFree({ info }: Tool, tools: ReadonlyMap<string, Tool>): void {
    const taken = tools.get(info.name)?.info;
    if (!taken) return;
    const owners = [taken, info].map(({ plugin }) => (plugin ? `plugin "${plugin}"` : "the tools option"));
    throw new AgentError(
      "invalid_tool",
      `Two tools are named "${info.name}", from ${owners.join(" and ")}. Rename one.`,
    );
  }

  #toolsChanged(): void {
    for (const set of [this.current, ...this.#inUse]) set.toolsChanged();
  }
}

function isOptional(plugin: Plugin | LoadedPlugin): plugin is LoadedPlugin {
  return (plugin as Partial<LoadedPlugin> | null)?.origin !== undefined && !plugin.critical;
}

function describe(plugin: Plugin, tools: string[], problem: string | null): PluginInfo {
  const { name, order = null, critical = false } = plugin;
  return { name, order, critical, hooks: Object.keys(plugin.hooks ?? {}) as HookName[], tools, problem };
}
