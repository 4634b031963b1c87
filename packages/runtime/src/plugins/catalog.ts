import type { ToolSpec } from "@vellumai/plugin-api";
import { digest } from "../history/ids.js";
import { isSameList } from "../history/message.js";
import type { Tool } from "./tool.js";

/** A fixed set of tools, with all that a request needs of them worked out once. */
export class Catalog {
  readonly names: readonly string[];
  readonly specs: readonly ToolSpec[];
  /** The same in any order, as vendors' caches are. */
  readonly digest: string;
  readonly tokens: number;
  readonly #byName: ReadonlyMap<string, Tool>;
  #lastSubset: { names: readonly string[]; catalog: Catalog } | undefined;

  constructor(tools: readonly Tool[]) {
    this.#byName = new Map(tools.map((tool) => [tool.info.name, tool]));
    this.names = Object.freeze([...this.#byName.keys()]);
    this.specs = Object.freeze(tools.map((tool) => tool.spec));
    this.digest = digest(String(tools.map((tool) => tool.digest).sort()));
    this.tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
  }

  get(name: string): Tool | undefined {
    return this.#byName.get(name);
  }

  /** Those with these names; all of them for null. */
  only(names: readonly string[] | null): Catalog {
    if (names === null || names === this.names) return this;
    if (!this.#lastSubset || !isSameList(this.#lastSubset.names, names)) {
      const wanted = new Set(names);
      const tools = [...this.#byName.values()].filter((tool) => wanted.has(tool.info.name));
      this.#lastSubset = { names, catalog: new Catalog(tools) };
    }
    return this.#lastSubset.catalog;
  }
}
