import type { Host, Plugin, ShutdownReason } from "@vellumai/plugin-api";
import { type Member, Pipeline, type PipelineServices } from "../hooks/pipeline.js";
import { Catalog } from "./catalog.js";
import type { Tool } from "./tool.js";

/** One load of a plugin. */
export interface Instance extends Member {
  readonly tools: Map<string, Tool>;
  /** Runs `init`. */
  readonly start: () => Promise<void>;
  readonly stop: (reason: ShutdownReason) => Promise<void>;
}

const RANKS = { first: 0, none: 1, last: 2 };

export function byOrder(left: Plugin, right: Plugin): number {
  return RANKS[left.order ?? "none"] - RANKS[right.order ?? "none"];
}

/** The plugins that a run began with, and keeps to its end. */
export class PluginSet {
  readonly instances: readonly Instance[];
  readonly pipeline: Pipeline;
  users = 0;
  readonly #embedder: Instance;
  #catalog: Catalog | undefined;

  constructor(instances: readonly Instance[], embedder: Instance, services: PipelineServices) {
    this.instances = instances.toSorted((a, b) => byOrder(a.plugin, b.plugin));
    this.pipeline = new Pipeline(this.instances, services);
    this.#embedder = embedder;
  }

  get catalog(): Catalog {
    this.#catalog ??= new Catalog(
      [this.#embedder, ...this.instances].flatMap(({ tools }) => [...tools.values()]),
    );
    return this.#catalog;
  }

  hostOf({ info }: Tool): Host {
    return (this.instances.find(({ plugin }) => plugin.name === info.plugin) ?? this.#embedder).host;
  }

  toolsChanged(): void {
    this.#catalog = undefined;
  }
}
