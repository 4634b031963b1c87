import type { HookName, Plugin, PluginTools, ShutdownReason, ToolDefinition } from "@vellumai/plugin-api";
import { Mutex } from "async-mutex";
import type { LoadedPlugin } from "../api/options.js";
import type { PluginInfo } from "../api/runtime.js";
import { AgentError, messageOf } from "../errors/errors.js";
import type { PipelineServices } from "../hooks/pipeline.js";
import { Pending } from "../waiting/promises.js";
import { CALL_TOOL, SEARCH_TOOL } from "./deferred.js";
import { byOrder, type Installed, type Instance, PluginSet } from "./plugin-set.js";
import { assertPlugin } from "./plugin-shape.js";
import { compileTool, type Tool } from "./tool.js";

/** Gives a plugin its host, and the means to start and stop it. */
type Installer = (plugin: Plugin, tools: PluginTools) => Installed;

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
  /** Set until all of the source's plugins have started. */
  #failure: AgentError | undefined;
  #preparing: Promise<void> | undefined;
  readonly #embedder: Instance;
  readonly #skipped = new Map<string, PluginInfo>();
  readonly #stopping = new Pending();
  readonly #instances = new Map<string, Instance>();
  readonly #changing = new Mutex();

  /** `start` is the `tools` option for the operator's registry, and the operator's registry for a tenant's. */
  constructor(
    start: readonly ToolDefinition[] | PluginRegistry,
    private readonly services: PipelineServices,
    private readonly install: Installer,
    private readonly source?: PluginSource,
  ) {
    this.#base = start instanceof PluginRegistry ? start : undefined;
    this.#embedder = start instanceof PluginRegistry ? start.#embedder : this.#instantiate(EMBEDDER, start);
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
    this.#failure = this.source && NOT_LOADED;
    this.#current = this.#assemble();
    await this.#unloadAll(reason);
  }

  /** Loads the plugins in chain order. An operator's plugin from files is skipped if it fails, unless it is critical. */
  async loadAll(plugins: readonly Plugin[]): Promise<void> {
    const required = plugins.filter((plugin) => !isOptional(plugin));
    for (const plugin of required) assertPlugin(plugin);
    const reserved = new Set(required.flatMap(({ tools = [] }) => tools.map((tool) => tool?.name)));
    for (const plugin of plugins.toSorted(byOrder)) {
      const { name } = plugin;
      try {
        if (this.#instances.has(name))
          throw new AgentError("invalid_plugin", `Two plugins are named "${name}".`);
        const taken = isOptional(plugin) && plugin.tools?.find((tool) => reserved.has(tool.name));
        if (taken) throw invalidTool(`Two tools are named "${taken.name}". Rename that of plugin "${name}".`);
        await this.load(plugin);
      } catch (thrown) {
        if (this.#base || !isOptional(plugin)) throw thrown;
        const problem = messageOf(thrown);
        this.#skipped.set(name, describe(plugin, [], problem));
        this.services.logger.warn({ plugin: name, path: plugin.origin.path }, `${problem} It was skipped.`);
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
      this.#replace(plugin.name, instance, "reload");
    });
  }

  unload(name: string, reason: ShutdownReason): Promise<void> {
    return this.#change(async () => this.#replace(name, undefined, reason));
  }

  /** Gives `work` the current plugins, which stay loaded until it is done. */
  async use<T>(work: (plugins: PluginSet) => Promise<T>): Promise<T> {
    const release = this.current.hold();
    try {
      return await work(this.#current);
    } finally {
      release();
    }
  }

  list(): PluginInfo[] {
    const running = this.current.instances.map(({ plugin, tools }) => describe(plugin, [...tools.keys()]));
    return [...running, ...this.#skipped.values()];
  }

  async shutdown(): Promise<void> {
    await this.#unloadAll("shutdown");
    if (!this.#base) await this.#embedder.stop("shutdown");
  }

  async #loadSource(): Promise<void> {
    try {
      await this.#unloadAll("reload");
      await this.loadAll((await this.source?.()) ?? []);
      this.#failure = undefined;
    } catch (cause) {
      const message = `The tenant's plugins could not be loaded: ${messageOf(cause)}`;
      this.#failure = new AgentError("plugin_init_failed", message, { cause });
      this.services.logger.warn({}, message);
    }
    this.#preparing = undefined;
    this.#current = this.#assemble();
  }

  /** One at a time, against the order of the chain. */
  #unloadAll(reason: ShutdownReason): Promise<void> {
    return this.#change(async () => {
      for (const { plugin } of this.current.own.toReversed()) {
        this.#replace(plugin.name, undefined, reason);
        await this.#stopping.drained();
      }
    });
  }

  /** Runs changes one at a time. Each resolves once the plugins that are shutting down have stopped. */
  #change(change: () => Promise<void>): Promise<void> {
    return this.#changing.runExclusive(async () => {
      await change();
      await this.#stopping.drained();
    });
  }

  /** A new plugin takes the place in the chain of the old one of its name. */
  #replace(name: string, fresh: Instance | undefined, reason: ShutdownReason): void {
    const old = this.#instances.get(name);
    if (fresh) this.#instances.set(name, fresh);
    else this.#instances.delete(name);
    this.#skipped.delete(name);
    this.#current = this.#assemble();
    if (!old) return;
    old.onUnused = () => this.#stopping.track(old.stop(reason));
    if (old.users === 0) old.onUnused();
  }

  #assemble(): PluginSet {
    const own = [...this.#instances.values()];
    return new PluginSet(this.#embedder, own, this.services, this.#base?.current, this.#failure);
  }

  #instantiate(plugin: Plugin, definitions: readonly ToolDefinition[]): Instance {
    const tools = new Map<string, Tool>();
    const others = (): Instance["tools"][] => {
      const loaded = [...(this.#base?.current.instances ?? []), ...this.#instances.values()];
      const all = plugin === EMBEDDER ? loaded : [this.#embedder, ...loaded];
      return all.flatMap((other) => (other.plugin.name === plugin.name ? [] : other.tools));
    };
    const add = (definition: ToolDefinition, rivals: readonly Instance["tools"][]): void => {
      const tool = compileTool(definition, plugin === EMBEDDER ? null : plugin.name);
      assertNameIsFree(tool, rivals);
      tools.set(tool.info.name, tool);
    };
    for (const definition of definitions) add(definition, [...others(), tools]);
    const installed = this.install(plugin, {
      add: (definition) => {
        add(definition, others());
        instance.toolChanges++;
      },
      list: () => [...others(), tools].flatMap((each) => [...each.values()].map(({ info }) => info)),
      remove: (name) => void (tools.delete(name) && instance.toolChanges++),
    });
    const instance: Instance = { plugin, tools, toolChanges: 0, users: 0, ...installed };
    return instance;
  }
}

function assertNameIsFree({ info }: Tool, rivals: readonly Instance["tools"][]): void {
  const { name } = info;
  if (name === SEARCH_TOOL || name === CALL_TOOL)
    throw invalidTool(`The name "${name}" is the runtime's own. Rename the tool.`);
  const taken = rivals.find((tools) => tools.has(name))?.get(name)?.info;
  if (!taken) return;
  const owners = [taken, info].map(({ plugin }) => (plugin ? `plugin "${plugin}"` : "the tools option"));
  throw invalidTool(`Two tools are named "${name}", from ${owners.join(" and ")}. Rename one.`);
}

function invalidTool(message: string): AgentError {
  return new AgentError("invalid_tool", message);
}

function isOptional(plugin: Plugin | LoadedPlugin): plugin is LoadedPlugin {
  return (plugin as Partial<LoadedPlugin> | null)?.origin !== undefined && !plugin.critical;
}

function describe(plugin: Plugin, tools: string[], problem: string | null = null): PluginInfo {
  const { name, order = null, critical = false } = plugin;
  return { name, order, critical, hooks: Object.keys(plugin.hooks ?? {}) as HookName[], tools, problem };
}
