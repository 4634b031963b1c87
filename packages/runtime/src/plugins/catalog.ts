import type { ToolSpec } from "@vellumai/plugin-api";
import { Malformed } from "../errors/errors.js";
import { digest } from "../log/ids.js";
import { isSameList } from "../log/message.js";
import { standInsFor } from "./deferred.js";
import type { Tool } from "./tool.js";
import { indexTools, type ToolSearch } from "./tool-search.js";

/** A fixed set of tools, with all that a request needs of them worked out once. */
export class Catalog {
  /** Of every tool, deferred or not. */
  readonly names: readonly string[];
  /** What the model is shown. */
  readonly specs: readonly ToolSpec[];
  /** A hash of the shown tools. It ignores their order, as vendors' caches do. */
  readonly digest: string;
  readonly tokens: number;
  readonly tools: readonly Tool[];
  readonly #byName: ReadonlyMap<string, Tool>;
  readonly #deferred: ReadonlySet<Tool>;
  /** The catalog that this is a subset of, whose search index it shares. */
  readonly #whole: Catalog;
  #index: Promise<ToolSearch> | undefined;
  #lastSubset: { names: readonly string[]; showsAll: boolean; catalog: Catalog } | undefined;

  constructor(tools: readonly Tool[], showsAll = false, whole?: Catalog) {
    this.#whole = whole ?? this;
    this.tools = tools;
    this.#deferred = new Set(showsAll ? [] : tools.filter(({ definition }) => definition.deferred));
    const standIns =
      this.#deferred.size > 0 ? standInsFor([...this.#deferred], () => this.#whole.#search()) : [];
    const shown = [...tools.filter((tool) => !this.#deferred.has(tool)), ...standIns];
    this.#byName = new Map([...tools, ...standIns].map((tool) => [tool.info.name, tool]));
    this.names = Object.freeze(tools.map(({ info }) => info.name));
    this.specs = Object.freeze(shown.map((tool) => tool.spec));
    this.digest = digest(String(shown.map((tool) => tool.digest).sort()));
    this.tokens = shown.reduce((sum, tool) => sum + tool.tokens, 0);
  }

  get(name: string): Tool | undefined {
    return this.#byName.get(name);
  }

  /** Throws `Malformed` for a name that is not one of these tools. An MCP tool may come later, with its connection. */
  assertHas(names: readonly string[] = []): void {
    const stranger = names.find((name) => !this.get(name) && !name.startsWith("mcp__"));
    if (stranger !== undefined) throw new Malformed(`there is no tool "${stranger}"`);
  }

  /** The tools of these names that the model must find before it calls them. */
  deferred(names: readonly string[]): Tool[] {
    return names.map((name) => this.get(name) as Tool).filter((tool) => this.#deferred.has(tool));
  }

  /** Those with these names; all of them for null. With `showsAll`, none of them is deferred. */
  only(names: readonly string[] | null, showsAll: boolean = this.#deferred.size === 0): Catalog {
    if (names === null || names === this.names) return this;
    if (this.#lastSubset?.showsAll !== showsAll || !isSameList(this.#lastSubset.names, names)) {
      const wanted = new Set(names);
      const tools = this.tools.filter((tool) => wanted.has(tool.info.name));
      this.#lastSubset = { names, showsAll, catalog: new Catalog(tools, showsAll, this.#whole) };
    }
    return this.#lastSubset.catalog;
  }

  #search(): Promise<ToolSearch> {
    this.#index ??= indexTools([...this.#deferred]);
    return this.#index;
  }
}
