import type { RuntimeEvent } from "@vellumai/plugin-api";
import { joinDeltas } from "../log/events.js";

type Next = IteratorResult<RuntimeEvent, undefined>;

const DONE: Next = Object.freeze({ done: true, value: undefined });

/** A turn's events, for one reader who may come late, leave early or never come. */
export class EventQueue implements AsyncIterator<RuntimeEvent, undefined> {
  #events: RuntimeEvent[] = [];
  #head = 0;
  #isRead = false;
  #isClosed = false;
  #error: Error | undefined;
  readonly #readers: ((next: Next | Promise<Next>) => void)[] = [];

  push(event: RuntimeEvent): void {
    if (this.#isClosed) return;
    // Until a reader comes, a stretch of text is kept as one delta, so that an unread turn stays small.
    const last = this.#isRead ? undefined : this.#events.at(-1);
    const joined = last && joinDeltas(last, event);
    if (joined) this.#events[this.#events.length - 1] = joined;
    else if (this.#readers.length > 0) this.#readers.shift()?.({ done: false, value: event });
    else this.#events.push(event);
  }

  /** With an error, the reader gets it after the events. */
  close(error?: Error): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#error = error;
    for (const resolve of this.#readers.splice(0)) resolve(this.next());
  }

  readonly open = (): this => {
    this.#isRead = true;
    return this;
  };

  next(): Promise<Next> {
    const value = this.#events[this.#head];
    if (value) {
      if (++this.#head === this.#events.length) this.#clear();
      return Promise.resolve({ done: false, value });
    }
    if (!this.#isClosed) return new Promise((resolve) => this.#readers.push(resolve));
    return this.#error ? Promise.reject(this.#error) : Promise.resolve(DONE);
  }

  return(): Promise<Next> {
    this.#clear();
    this.close();
    return Promise.resolve(DONE);
  }

  #clear(): void {
    this.#events = [];
    this.#head = 0;
  }
}
