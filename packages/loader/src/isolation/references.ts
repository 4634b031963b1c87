import { types } from "node:util";
import { reporterOf } from "@vellumai/runtime/stand-in";
import { decode, type Encoded, encode, type Tag } from "./codec.js";
import { isHistory } from "./histories.js";
import type { Address, Wait } from "./protocol.js";
import { SentHistories } from "./sent-histories.js";

export type Callable = (...args: unknown[]) => unknown;

/** A function that the child has been given. It can call no other. */
export interface HostFunction {
  /** Its path in the value that held it, such as `store.write`. */
  readonly name: string;
  readonly run: Callable;
}

/** The child does not wait for these. Any other function of a host or a context needs no mention here. */
const RETURNS_NOTHING = new Set(["1.onOutput"]);
const MAX_FUNCTIONS = 200_000;

/** For each input that a schema has parsed into more than data: what the schema was given. */
const sources = new WeakMap<object, unknown>();

/** What one child has been given that is more than data: functions, histories, and objects with an identity. */
export class References {
  readonly functions: Map<number, HostFunction> = new Map();
  readonly histories: SentHistories;
  readonly #shared = new WeakMap<object, Tag>();
  readonly #collected: FinalizationRegistry<number | string>;
  #lastId = 0;

  /** The child keeps `cacheChars` of histories. `stubOf` stands for its functions, and `forget` tells it to let go. */
  constructor(
    cacheChars: number,
    private readonly stubOf: (address: Address) => Callable,
    forget: (id: number | string) => void,
  ) {
    this.histories = new SentHistories(cacheChars, forget);
    this.#collected = new FinalizationRegistry(forget);
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** `given` collects the ids of the functions in it. */
  encode(root: unknown, given?: number[], isShared = false): Encoded {
    return encode(root, (value, path, holder) => {
      if (typeof value === "function") return this.#referToFunction(value as Callable, path, holder, given);
      if (sources.has(value)) return { $: "parsed", value: encode(value), source: sources.get(value) };
      if (value instanceof AbortSignal) return { $: "signal" };
      return !(isShared && value === root) && hasIdentity(value) ? this.#share(value) : undefined;
    });
  }

  /** One of a hook's fields. A history crosses as a splice of the one that the child has. */
  encodeField(value: unknown, given?: number[]): Encoded {
    if (typeof value === "string") return value;
    const known = this.#shared.get(value as object);
    if (known) return known;
    return isHistory(value) ? this.histories.refer(value) : this.encode(value, given);
  }

  /** `lent` has what the host returned to the call, and `controller` stands for a signal of the child's. */
  decode(root: Encoded, lent?: Map<number, unknown>, controller?: AbortController): unknown {
    return decode(root, (tag) => {
      if (tag.$ === "lent") return lent?.get(tag.id);
      if (tag.$ === "function") return this.#stub(tag);
      if (tag.$ === "parsed") return parsedInput(tag);
      if (tag.$ === "schema") return this.#schema(tag);
      if (tag.$ !== "signal") return undefined;
      if ("reason" in tag) controller?.abort(decode(tag.reason));
      return controller?.signal;
    });
  }

  #referToFunction(work: Callable, path: readonly string[], holder: unknown, given?: number[]): Tag {
    if (this.functions.size >= MAX_FUNCTIONS) throw new RangeError("The plugin holds too many functions.");
    const [id, name] = [this.nextId(), path.join(".")];
    this.functions.set(id, { name, run: work.bind(holder) });
    given?.push(id);
    const wait: Wait = types.isAsyncFunction(work) ? "promise" : RETURNS_NOTHING.has(name) ? "none" : "block";
    return { $: "function", id, name, wait };
  }

  #share(value: object): Tag {
    const known = this.#shared.get(value);
    if (known) return known;
    const id = this.nextId();
    const first = this.encode(value, undefined, true);
    this.#shared.set(value, { $: "shared", id });
    this.#collected.register(value, id);
    return { $: "shared", id, first };
  }

  #stub({ id, name, runsOnce }: Tag): Callable {
    const stub = this.stubOf({ id: String(id), name: name && String(name), runsOnce: runsOnce === true });
    this.#collected.register(stub, String(id));
    return stub;
  }

  #schema(tag: Tag): object {
    const json = decode(tag.json);
    const input = (): unknown => {
      if (json instanceof Error) throw json;
      return json;
    };
    return { "~standard": { validate: this.#stub(tag.validate), jsonSchema: { input } } };
  }
}

/** A host or a scope. Plugins key their state by these, so each is one object in the child too. */
export function hasIdentity(value: object): boolean {
  return Object.isFrozen(value) && (("parentRunId" in value && "context" in value) || !!reporterOf(value));
}

function parsedInput({ value, source }: Tag): object {
  const input = Object(decode(value));
  sources.set(input, source);
  return input;
}
