import type { ContentBlock, HookName, Message } from "@vellumai/plugin-api";
import { writableFields } from "@vellumai/runtime/internal";
import { HOOK_SERVICES, type HookInput, IS_REMOTE, inputOf } from "@vellumai/runtime/stand-in";
import type { Imported } from "../parts.js";
import type { HookArgument } from "./call.js";
import type { Edit, ListEdit } from "./child/draft.js";
import { applySplice } from "./histories.js";
import type { Fields } from "./plain.js";
import { UNCLAIMED_MS } from "./process-options.js";
import type { Address } from "./protocol.js";
import { type Launch, Supervisor } from "./supervisor.js";

const NOT_VALUES = new Set([...HOOK_SERVICES, "idempotencyKey"]);

/** A plugin with an instrument cannot run apart, and comes with no parts. */
type Loaded = Imported & { readonly hasInstrument?: boolean };

/** One plugin's supervisors: one for each runtime that has started it. */
export class Isolated {
  readonly #running = new Map<unknown, Supervisor>();
  #unclaimed: Supervisor | undefined;

  /** `initFields` are laid over the context of `init`. */
  constructor(
    private readonly launch: Launch,
    private readonly initFields: Fields = {},
  ) {}

  /** Gives what the child imported, with functions that call the child's. */
  async load(): Promise<Loaded> {
    const { parts, ...found } = (await this.#spare().start()) as Loaded;
    // Whatever the child says, it gets no instrument and no origin of its choosing.
    const { instrument: _, origin: __, ...allowed } = Object(parts);
    this.launch.critical ??= allowed.critical;
    const hooks = { ...allowed.hooks };
    // A hook is whatever the child has under that name, so no other function of its can pose as one.
    for (const [name, hook] of Object.entries(hooks)) {
      if (typeof hook === "function") hooks[name] = this.#hookStub(name as HookName);
    }
    return { ...found, parts: parts && { ...allowed, hooks } };
  }

  /** Ends the process that no runtime has taken. Another starts if one does. */
  async release(): Promise<void> {
    const spare = this.#unclaimed;
    this.#unclaimed = undefined;
    await spare?.stop();
  }

  #spare(): Supervisor {
    if (!this.#unclaimed) {
      this.#unclaimed = new Supervisor(this.launch, (address) => this.#toolStub(address));
      setTimeout(() => this.release(), UNCLAIMED_MS).unref();
    }
    return this.#unclaimed;
  }

  /** A function that gets no host, such as a schema's, can run in any of the processes. */
  #supervisorOf(host: unknown): Supervisor {
    return this.#running.get(host) ?? this.#running.values().next().value ?? this.#spare();
  }

  #toolStub(address: Address): (...args: unknown[]) => unknown {
    return (...args) => this.#supervisorOf(Object(args[1]).host).call(address, args);
  }

  #hookStub(name: HookName): (context: Fields) => unknown {
    const [address, writable] = [{ name: `load.hook.${name}` }, writableFields(name)];
    const stub = (context: Fields): Promise<unknown> => {
      const input = inputOf(context) ?? { values: context };
      const { values } = input;
      const keys = Object.keys(values).filter((key) => !NOT_VALUES.has(key));
      keys.push("idempotencyKey", "host");
      const read = (key: string): unknown => (key in values ? values : context)[key];
      const hook = { name, context, keys, writable, read };
      if (name === "init") return this.#init(hook);
      const supervisor = this.#supervisorOf(context.host);
      if (name !== "shutdown")
        return supervisor.call(address, [], hook).then((edits) => this.#apply(edits as Edit[], hook, input));
      this.#running.delete(context.host);
      return supervisor.shutdown(address, hook);
    };
    return Object.assign(stub, { [IS_REMOTE]: true });
  }

  #apply(edits: readonly Edit[], { context, writable }: HookArgument, input: HookInput): Fields | undefined {
    const { restrictions } = this.launch;
    for (const edit of edits) {
      if (!writable.includes(edit.field)) continue;
      const value = "splice" in edit ? editedList(edit, input) : edit.value;
      context[edit.field] = restrictions ? restrictions.edit(edit.field, value, input.values) : value;
    }
    // If a wrapper passed a copy of the runtime's context, this is how the edits reach the runtime.
    return input.values === context ? context : undefined;
  }

  async #init(hook: HookArgument): Promise<void> {
    const [supervisor, fields, { host }] = [this.#spare(), this.initFields, hook.context];
    this.#unclaimed = undefined;
    this.#running.set(host, supervisor);
    try {
      await supervisor.runInit({ ...hook, read: (key) => (key in fields ? fields[key] : hook.read(key)) });
    } catch (thrown) {
      this.#running.delete(host);
      await supervisor.stop();
      throw thrown;
    }
  }
}

function editedList({ field, splice, sources }: ListEdit, { values, noteSource }: HookInput): unknown[] {
  const old = values[field] as Message[];
  // A short message must not be able to name a large item many times over.
  const isKept = new Uint8Array(old.length);
  for (const piece of splice) {
    if ("added" in piece) continue;
    if (isKept.subarray(piece.from, piece.to).includes(1)) throw new Error("Its edit repeats an item.");
    isKept.fill(1, piece.from, piece.to);
  }
  const list = applySplice(old, splice) as Message[];
  const used = new Set<ContentBlock>();
  for (const [message, block, oldMessage, oldBlock] of sources) {
    const [source, content] = [old[oldMessage]?.content[oldBlock], list[message]?.content];
    if (!source || !content) continue;
    if (content[block] !== null) noteSource?.(content[block] as ContentBlock, source);
    else if (!used.has(source)) content[block] = source;
    used.add(source);
  }
  return list;
}
