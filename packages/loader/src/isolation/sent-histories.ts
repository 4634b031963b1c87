import type { Message } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Reference } from "./codec.js";
import { spliceOf } from "./histories.js";

/** A quiet conversation's text does not stay in the child for longer. */
const KEPT_MS = 10 * 60_000;

/** One conversation's list, as the child last got it. */
interface Thread {
  readonly id: number;
  messages: readonly Message[];
  chars: number;
}

/** Knows which messages one child holds, by their identity, and keeps none of them alive. */
export class SentHistories {
  readonly #threads = new WeakMap<Message, Thread>();
  readonly #held: LRUCache<number, true>;
  #lastId = 0;

  constructor(maxChars: number, forget: (id: number) => void) {
    this.#held = new LRUCache({
      maxSize: Math.ceil(maxChars),
      ttl: KEPT_MS,
      ttlAutopurge: true,
      dispose: (_, id, reason) => reason === "set" || forget(id),
    });
  }

  refer(messages: readonly Message[]): Reference {
    const known = messages.find((message) => this.#held.has(this.#threads.get(message)?.id ?? 0));
    const thread = (known && this.#threads.get(known)) ?? { id: ++this.#lastId, messages: [], chars: 0 };
    const old = thread.messages;
    let places: Map<Message, number> | undefined;
    const find = (message: Message, expected: number): number => {
      if (old[expected] === message) return expected;
      if (this.#threads.get(message) !== thread) return -1;
      places ??= new Map(old.map((each, place) => [each, place]));
      return places.get(message) ?? -1;
    };

    let chars = 1;
    const pieces = old === messages ? [{ from: 0, to: old.length }] : spliceOf(messages, find);
    const splice = pieces.map((piece) => {
      if (!("added" in piece)) {
        chars += (thread.chars * (piece.to - piece.from)) / old.length;
        return piece;
      }
      for (const message of piece.added) this.#threads.set(message, thread);
      const added = JSON.stringify(piece.added);
      chars += added.length;
      return { added };
    });
    Object.assign(thread, { messages, chars });
    this.#held.set(thread.id, true, { size: Math.min(Math.ceil(chars), this.#held.maxSize) });
    return { kind: "history", id: thread.id, splice };
  }

  clear(): void {
    this.#held.clear();
  }
}
