import type { DeltaEvent, RuntimeEvent } from "@vellumai/plugin-api";

type Next = IteratorResult<RuntimeEvent, undefined>;

const DONE: Next = Object.freeze({ done: true, value: undefined });

/** A turn's events, for one reader who may come late, leave early or never come. */
export class EventQueue implements AsyncIterator<RuntimeEvent, undefined> {
  #events: RuntimeEvent[] = [];
  #head = 0;
  /** Until a reader comes, a stretch of deltas is kept as one, so that an unread turn stays small. */
  #firstDelta: DeltaEvent | undefined;
  #text = "";
  #isRead = false;
  #isClosed = false;
  #error: Error | undefined;
  readonly #readers: ((next: Next | Promise<Next>) => void)[] = [];

  push(event: RuntimeEvent): void {
    if (this.#isClosed) return;
    this.#join();
    if (this.#readers.length > 0) this.#readers.shift()?.({ done: false, value: event });
    else this.#events.push(event);
  }

  pushText(delta: DeltaEvent): void {
    if (this.#isRead || this.#isClosed) {
      this.push(delta);
    } else {
      this.#firstDelta ??= delta;
      this.#text += delta.text;
    }
  }

  /** With an error, the reader gets it after the events. */
  close(error?: Error): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#error = error;
    for (const resolve of this.#readers.splice(0)) resolve(this.next());
  }

  open(): this {
    this.#isRead = true;
    this.#join();
    return this;
  }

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

  #join(): void {
    if (!this.#firstDelta) return;
    const { type, conversationId, turnId, runId } = this.#firstDelta;
    // Trimming makes V8 flatten the string, which frees its pieces.
    const text = this.#text;
    text.trim();
    this.#events.push(Object.freeze({ type, conversationId, turnId, runId, text }));
    this.#firstDelta = undefined;
    this.#text = "";
  }
}
