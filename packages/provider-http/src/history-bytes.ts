import type { Message } from "@vellumai/plugin-api";
import { WeakCache } from "./weak-cache.js";

const GENERATION_BYTES = 128 * 1024 * 1024;
/** A history is found again by any of its last few messages, since hooks may replace the very last. */
const KEYS = 3;
const ROOM_TO_GROW = 1.5;

/** A history's messages, serialised one after another. */
export interface Serialised {
  readonly messages: readonly Message[];
  /** Where each message's bytes end. */
  readonly ends: readonly number[];
  readonly bytes: Uint8Array;
}

const NOTHING: Serialised = { messages: [], ends: [], bytes: new Uint8Array() };

/**
 * Gives a function that serialises a history, doing no frozen message twice. A history that has only grown is
 * not even copied. Bytes that have been given out never change, as a request may still be sending them.
 */
export function historySerialiser(
  serialise: (message: Message, previous: Message | undefined) => Uint8Array,
): (messages: readonly Message[]) => Serialised {
  const cache = new WeakCache<Serialised>(GENERATION_BYTES);

  return (given) => {
    // V8 is slow to slice a frozen list, and the caller may change one that is not.
    const messages = [...given];
    const key = messages.findLast((message) => cache.get(message));
    const last = (key && cache.get(key)) ?? NOTHING;
    cache.delete(last.messages.slice(-KEYS));
    const isKept = (index: number): boolean =>
      messages[index] === last.messages[index] && Object.isFrozen(messages[index]);

    let shared = 0;
    while (shared < messages.length && isKept(shared)) shared++;
    const ends = last.ends.slice(0, shared);
    const start = ends.at(-1) ?? 0;
    const added = messages.slice(shared).map((message, offset) => {
      const index = shared + offset;
      // A result's bytes depend on its call, in the message before.
      const bytes =
        isKept(index) && isKept(index - 1)
          ? last.bytes.subarray(last.ends[index - 1], last.ends[index])
          : serialise(message, messages[index - 1]);
      ends.push((ends.at(-1) ?? 0) + bytes.length);
      return bytes;
    });

    const length = ends.at(-1) ?? 0;
    let { bytes } = last;
    if (shared < last.messages.length || length > bytes.length) {
      bytes = Buffer.allocUnsafeSlow(Math.ceil(length * ROOM_TO_GROW));
      bytes.set(last.bytes.subarray(0, start));
    }
    for (const [offset, piece] of added.entries()) bytes.set(piece, ends[shared + offset - 1] ?? 0);

    const serialised = { messages, ends, bytes };
    cache.set(messages.slice(-KEYS), serialised, bytes.length);
    return serialised;
  };
}
