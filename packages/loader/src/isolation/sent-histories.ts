import type { Message } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Tag } from "./codec.js";
import { spliceOf } from "./histories.js";
import { sizeOf } from "./plain.js";

/** A quiet conversation's text does not stay in the child for longer. */
const KEPT_MS = 10 * 60_000;

/** One conversation's list, as the child last got it. */
interface SentList {
  readonly id: number;
  messages: readonly Message[];
  chars: number;
}

/** Knows which messages one child holds, by their identity, and keeps none of them alive. */
export class SentHistories {
  readonly #lists = new WeakMap<Message, SentList>();
  readonly #held: LRUCache<number, true>;
  /** It counts down, so no id is that of a shared object or a call. */
  #lastId = 0;

  constructor(maxChars: number, forget: (id: number) => void) {
    this.#held = new LRUCache({
      maxSize: Math.ceil(maxChars),
      ttl: KEPT_MS,
      ttlAutopurge: true,
      dispose: (_, id, reason) => reason === "set" || forget(id),
    });
  }

  refer(messages: readonly Message[]): Tag {
    const known = messages.find((message) => this.#held.has(this.#lists.get(message)?.id ?? 0));
    const list = (known && this.#lists.get(known)) ?? { id: --this.#lastId, messages: [], chars: 0 };
    const old = list.messages;
    let places: Map<Message, number> | undefined;
    const find = (message: Message, expected: number): number => {
      if (old[expected] === message) return expected;
      if (this.#lists.get(message) !== list) return -1;
      places ??= new Map(old.map((each, place) => [each, place]));
      return places.get(message) ?? -1;
    };

    let chars = 1;
    const splice = old === messages ? [{ from: 0, to: old.length }] : spliceOf(messages, find);
    for (const piece of splice) {
      if ("added" in piece) {
        for (const message of piece.added) this.#lists.set(message, list);
        chars += sizeOf(piece.added);
      } else chars += (list.chars * (piece.to - piece.from)) / old.length;
    }
    Object.assign(list, { messages, chars });
    this.#held.set(list.id, true, { size: Math.min(Math.ceil(chars), this.#held.maxSize) });
    return { $: "history", id: list.id, splice };
  }

  clear(): void {
    this.#held.clear();
  }
}
