import type { Plugin, ShutdownReason } from "@vellumai/plugin-api";
import type { LoadedPlugin } from "../api/options.js";
import { Pipeline, type PipelineServices } from "../hooks/pipeline.js";
import { Catalog } from "./catalog.js";
import type { Tool } from "./tool.js";

/** One load of a plugin. */
export interface Instance {
  readonly plugin: Plugin | LoadedPlugin;
  readonly tools: Map<string, Tool>;
  stop?: (reason: ShutdownReason) => Promise<void>;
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
  readonly #ownTools: readonly Tool[];
  #catalog: Catalog | undefined;

  constructor(instances: readonly Instance[], ownTools: readonly Tool[], services: PipelineServices) {
    this.instances = instances.toSorted((a, b) => byOrder(a.plugin, b.plugin));
    this.pipeline = new Pipeline(
      this.instances.map(({ plugin }) => plugin),
      services,
    );
    this.#ownTools = ownTools;
  }

  get catalog(): Catalog {
    this.#catalog ??= new Catalog([
      ...this.#ownTools,
      ...this.instances.flatMap(({ tools }) => [...tools.values()]),
    ]);
    return this.#catalog;
  }

  toolsChanged(): void {
    this.#catalog = undefined;
  }
}
