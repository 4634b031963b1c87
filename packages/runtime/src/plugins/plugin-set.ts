import type { Host, Plugin, ShutdownReason } from "@vellumai/plugin-api";
import { AgentError } from "../errors/errors.js";
import { type Member, Pipeline, type PipelineServices } from "../hooks/pipeline.js";
import { Catalog } from "./catalog.js";
import type { Tool } from "./tool.js";

/** What the host gives a plugin. `start` runs `init`, and `stop` runs `shutdown`. */
export interface Installed {
  readonly host: Host;
  readonly start: () => Promise<void>;
  readonly stop: (reason: ShutdownReason) => Promise<void>;
}

/** One load of a plugin. */
export interface Instance extends Member, Installed {
  readonly tools: Map<string, Tool>;
  /** How often it has added or removed a tool. */
  toolChanges: number;
  /** How many runs and calls hold it. */
  users: number;
  /** Set once it has been replaced or unloaded. */
  onUnused?: () => void;
}

const RANKS = { first: 0, none: 1, last: 2 };

export function byOrder(left: Plugin, right: Plugin): number {
  return RANKS[left.order ?? "none"] - RANKS[right.order ?? "none"];
}

/** The plugins that a run began with, and keeps to its end. */
export class PluginSet {
  readonly instances: readonly Instance[];
  /** Without the operator's, in a tenant's set. */
  readonly own: readonly Instance[];
  readonly pipeline: Pipeline;
  #catalog: { readonly changes: number; readonly whole: Catalog } | undefined;

  constructor(
    private readonly embedder: Instance,
    own: readonly Instance[],
    services: PipelineServices,
    /** In a tenant's set: the operator's, which it includes. */
    readonly base: PluginSet | undefined,
    /** Set if some of a tenant's plugins are missing. Nothing may run then. */
    readonly failure: AgentError | undefined,
  ) {
    const operators = base?.instances ?? [];
    const firsts = operators.filter(({ plugin }) => plugin.order === "first");
    this.own = own.toSorted((a, b) => byOrder(a.plugin, b.plugin));
    // A tenant's plugins run after the operator's "first" ones, and before the operator's others.
    this.instances = [...firsts, ...this.own, ...operators.slice(firsts.length)];
    this.pipeline = new Pipeline(this.instances, services);
    this.failure ??= own.map(({ plugin }) => base?.clashWith(plugin)).find(Boolean);
  }

  get catalog(): Catalog {
    const changes = this.instances.reduce((sum, each) => sum + each.toolChanges, this.embedder.toolChanges);
    if (this.#catalog?.changes === changes) return this.#catalog.whole;
    const base = this.base?.catalog;
    // A tool that the operator has added since takes the place of a tenant's of that name.
    const added = this.own.flatMap(({ tools }) => [...tools.values()]);
    const own = added.filter(({ info }) => !base?.get(info.name));
    const others = base?.tools ?? this.embedder.tools.values();
    this.#catalog = { changes, whole: base && own.length === 0 ? base : new Catalog([...others, ...own]) };
    return this.#catalog.whole;
  }

  assertComplete(): void {
    if (this.failure) throw this.failure;
  }

  /** The error for a tenant's plugin whose name is taken in this set, if it is. */
  clashWith({ name }: Plugin): AgentError | undefined {
    const isTaken = [this.embedder, ...this.instances].some(({ plugin }) => plugin.name === name);
    const message = `The operator has a plugin named "${name}", which a tenant cannot replace.`;
    return isTaken ? new AgentError("invalid_plugin", message) : undefined;
  }

  hostOf({ info }: Tool): Host {
    return (this.instances.find(({ plugin }) => plugin.name === info.plugin) ?? this.embedder).host;
  }

  /** Keeps these plugins from shutting down, until the returned function is called. */
  hold(): () => void {
    for (const instance of this.instances) instance.users++;
    return () => {
      for (const instance of this.instances) if (--instance.users === 0) instance.onUnused?.();
    };
  }
}
