import type { Message } from "@vellumai/plugin-api";
import { type Copies, Draft, HOOK_SERVICES, same, thaw, thawMessages } from "@vellumai/runtime/stand-in";
import { isHistory, type Splice, spliceOf } from "../histories.js";
import { type Fields, isPlain } from "../plain.js";
import type { Owner } from "./owners.js";
import { request, send, UNSENT } from "./parent.js";

export interface ListEdit {
  readonly field: string;
  readonly splice: Splice<unknown>;
  /** For each old block in a new message: where it is, and where it was. One that is unchanged is sent as null. */
  readonly sources: readonly [message: number, block: number, oldMessage: number, oldBlock: number][];
}

/** What a hook left in a writable field. The runtime checks it, as it does any hook's. */
export type Edit = ListEdit | { readonly field: string; readonly value: unknown };

/** Each `HOOK.FIELD` that the parent knows to be read. A `Set` could be taken for a run's state. */
const reads: Record<string, true> = {};

/** A draft whose fields came from the parent, or can be asked of it. */
export class RemoteDraft extends Draft {
  readonly #owner: Owner;
  readonly #fields: Fields;
  protected readonly writable: readonly string[];
  /** The blocks of each message, as the hook was given them. */
  #copies: Copies = [];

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
        const splice = spliceOf(value, finderIn(old, value.length, isHistory(old) ? isSameMessage : same));
        edits.push({ field, splice, sources: isHistory(old) ? this.#takeOldBlocks(splice, old) : [] });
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
    if (!isHistory(value)) return isPlain(value) ? thaw(value) : value;
    const { draft, copies } = thawMessages(value);
    this.#copies = copies;
    return draft;
  }

  #noteRead(key: string): void {
    const field = `${this.#owner.name}.${key}`;
    if (!reads[field]) send({ type: "read", field });
    reads[field] = true;
  }

  /** So an attachment beside an edited text does not cross again. */
  #takeOldBlocks(splice: Splice<unknown>, old: readonly Message[]): ListEdit["sources"] {
    const isKept = new Uint8Array(old.length);
    for (const piece of splice) if ("from" in piece) isKept.fill(1, piece.from, piece.to);
    const origins = new Map<unknown, [message: number, block: number]>();
    for (let message = isKept.indexOf(0); message >= 0; message = isKept.indexOf(0, message + 1)) {
      for (const [index, block] of (this.#copies[message] ?? []).entries())
        origins.set(block, [message, index]);
    }

    const sources: ListEdit["sources"][number][] = [];
    const withoutOld = (message: unknown, at: number): unknown => {
      if (!isPlain(message) || !Array.isArray(message.content)) return message;
      const content = message.content.map((block, index) => {
        const origin = origins.get(block);
        if (!origin) return block;
        origins.delete(block);
        sources.push([at, index, ...origin]);
        return same(block, old[origin[0]]?.content[origin[1]]) ? null : block;
      });
      return { ...message, content };
    };
    let at = 0;
    for (const piece of splice) {
      if ("from" in piece) at += piece.to - piece.from;
      else piece.added = piece.added.map((message) => withoutOld(message, at++));
    }
    return sources;
  }
}

function isSameMessage(draft: unknown, message: unknown): boolean {
  const [{ role, content }, old] = [Object(draft), message as Message];
  return role === old.role && same(content, old.content);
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
function finderIn(
  old: readonly unknown[],
  length: number,
  isSame: typeof same,
): (item: unknown, expected: number) => number {
  const isTaken = new Uint8Array(old.length);
  const take = (item: unknown, at: number): boolean =>
    isTaken[at] === 0 && isSame(item, old[at]) && ++isTaken[at] > 0;
  let index = -1;
  return (item, expected) => {
    index++;
    if (take(item, expected)) return expected;
    return [index, index + old.length - length].find((at) => take(item, at)) ?? -1;
  };
}
