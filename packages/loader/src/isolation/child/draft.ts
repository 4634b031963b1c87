import type { Message } from "@vellumai/plugin-api";
import { Draft, HOOK_SERVICES, same, thaw } from "@vellumai/runtime/stand-in";
import { type Splice, spliceOf } from "../histories.js";
import { type Fields, isPlain } from "../plain.js";
import type { Owner } from "./owners.js";
import { request, send, UNSENT } from "./parent.js";

export interface ListEdit {
  readonly field: string;
  readonly splice: Splice<unknown>;
  /** For each block that was changed in place or moved: where it is, and where it was. */
  readonly sources: readonly [message: number, block: number, oldMessage: number, oldBlock: number][];
}

/** What a hook left in a writable field. The runtime checks it, as it does any hook's. */
export type Edit = ListEdit | { readonly field: string; readonly value: unknown };

/** Each `HOOK.FIELD` that the parent knows to be read. */
const reads = new Set<string>();

/** A draft whose fields came from the parent, or can be asked of it. */
export class RemoteDraft extends Draft {
  readonly #owner: Owner;
  readonly #fields: Fields;
  protected readonly writable: readonly string[];
  /** The blocks of each message, as the hook was given them. */
  #copies: unknown[][] = [];

  constructor(owner: Owner, fields: Fields, writable: readonly string[]) {
    super();
    this.#owner = owner;
    this.#fields = fields;
    this.writable = writable;
  }

  keys(): string[] {
    return [...new Set([...Object.keys(this.#fields), ...HOOK_SERVICES])];
  }

  edits(returned: unknown): Edit[] {
    const edits: Edit[] = [];
    for (const [field, value] of this.opened(returned) ?? []) {
      const old = this.#fields[field];
      if (Array.isArray(old) && Array.isArray(value)) {
        const splice = spliceOf(value, finderIn(old, value.length));
        edits.push({ field, splice, sources: old[0]?.role ? this.#sourcesIn(splice) : [] });
      } else if (!isPlain(old) || !same(value, old)) edits.push({ field, value });
    }
    return edits;
  }

  protected original(key: string | symbol): unknown {
    if (typeof key !== "string") return undefined;
    if (key === "signal") return this.#owner.controller.signal;
    const fields = this.#fields;
    const { id } = this.#owner;
    if (key === "logger") fields.logger ??= loggerOf(id);
    if (key === "broadcast") return (detail: unknown) => broadcast(id, detail);
    if (typeof fields[key] === "object" || fields[key] === UNSENT) this.#noteRead(key);
    if (fields[key] === UNSENT) fields[key] = request("read", [id, key], "block");
    return fields[key];
  }

  protected copy(_: string, value: object): unknown {
    const copy = isPlain(value) ? thaw(value) : value;
    if (Array.isArray(copy) && copy[0]?.role) this.#copies = copy.map(({ content }) => [...content]);
    return copy;
  }

  #noteRead(key: string): void {
    const field = `${this.#owner.name}.${key}`;
    if (!reads.has(field)) send({ type: "read", field });
    reads.add(field);
  }

  #sourcesIn(splice: Splice<unknown>): ListEdit["sources"] {
    const isKept = new Uint8Array(this.#copies.length);
    const places = new Map<unknown, [number, number]>();
    let at = 0;
    for (const piece of splice) {
      if (!("added" in piece)) at += isKept.subarray(piece.from, piece.to).fill(1).length;
      else {
        for (const message of piece.added) {
          const { content } = Object(message) as Message;
          if (Array.isArray(content))
            for (const [index, block] of content.entries()) places.set(block, [at, index]);
          at++;
        }
      }
    }
    const sources: ListEdit["sources"][number][] = [];
    for (const [message, blocks] of this.#copies.entries()) {
      for (const [index, block] of isKept[message] ? [] : blocks.entries()) {
        const place = places.get(block);
        if (place) sources.push([...place, message, index]);
      }
    }
    return sources;
  }
}

function loggerOf(id: number): object {
  const method = (level: string) => [
    level,
    (...args: unknown[]) => request("log", [id, level, ...args], "none"),
  ];
  return Object.fromEntries(["debug", "info", "warn", "error"].map(method));
}

function broadcast(id: number, detail: unknown): void {
  try {
    request("broadcast", [id, detail], "none");
  } catch {
    request("broadcast", [id], "none");
  }
}

/** Looks for an item where it would be if the list had changed only after it, or only before it. */
function finderIn(old: readonly unknown[], length: number): (item: unknown, expected: number) => number {
  const isTaken = new Uint8Array(old.length);
  let index = -1;
  return (item, expected) => {
    index++;
    const places = [expected, index, index + old.length - length];
    const place = places.find((at) => isTaken[at] === 0 && same(item, old[at])) ?? -1;
    if (place >= 0) isTaken[place] = 1;
    return place;
  };
}
