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

/** Owns the embedder's tools, and so names the keys of their `host.store`. */
const EMBEDDER: Plugin = { name: "(tools)" };

/** Loads, swaps and unloads plugins. A replaced one shuts down when the last run that uses it ends. */
export class PluginRegistry {
  current: PluginSet;
  readonly #services: PipelineServices;
  readonly #install: Installer;
  readonly #embedder: Instance;
  readonly #inUse = new Set<PluginSet>();
  readonly #retiring = new Map<Instance, ShutdownReason>();
  readonly #skipped = new Map<string, PluginInfo>();
  readonly #stopping = new Pending();
  #instances: readonly Instance[] = [];
  readonly #changing = new Mutex();

  constructor(tools: readonly ToolDefinition[], services: PipelineServices, install: Installer) {
    this.#services = services;
    this.#install = install;
    this.#embedder = this.#instantiate(EMBEDDER, tools);
    this.current = this.#assemble();
  }

  /** Loads the plugins in chain order. One that came from files and is not critical may fail alone. */
  async loadAll(plugins: readonly (Plugin | LoadedPlugin)[]): Promise<void> {
    for (const plugin of plugins) if (!isOptional(plugin)) assertPlugin(plugin);
    for (const plugin of plugins.toSorted(byOrder)) {
      try {
        if (this.#find(plugin.name)) {
          throw new AgentError("invalid_plugin", `Two plugins are named "${plugin.name}".`);
        }
        await this.load(plugin);
      } catch (thrown) {
        if (!isOptional(plugin)) throw thrown;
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
    if (this.current.users++ === 0) this.#inUse.add(this.current);
    return this.current;
  }

  release(set: PluginSet): void {
    if (--set.users > 0) return;
    this.#inUse.delete(set);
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
      for (const instance of this.current.instances.toReversed()) {
        this.#instances = this.#instances.filter((each) => each !== instance);
        this.current = this.#assemble();
        await instance.stop("shutdown");
      }
      await this.#embedder.stop("shutdown");
    });
  }

  /** One at a time, each ending after the shutdowns that it could start. */
  #change(change: () => Promise<void>): Promise<void> {
    return this.#changing.runExclusive(async () => {
      await change();
      await this.#stopping.drained();
    });
  }

  #retire(old: Instance | undefined, reason: ShutdownReason): void {
    this.current = this.#assemble();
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
    return new PluginSet(this.#instances, this.#embedder, this.#services);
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
    const others = this.#instances.filter((other) => other.plugin.name !== plugin.name);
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
