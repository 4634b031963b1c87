import type { DeltaEvent, RuntimeEvent } from "@vellumai/plugin-api";

type Next = IteratorResult<RuntimeEvent, undefined>;

const DONE: Next = Object.freeze({ done: true, value: undefined });

/** A turn's events, for one reader who may come late, leave early or never come. */
export class EventQueue implements AsyncIterator<RuntimeEvent, undefined> {
  #events: RuntimeEvent[] = [];
  #head = 0;
  /** Until a reader comes, deltas are joined onto the one before, so that an unread turn stays small. */
  readonly #joined: string[] = [];
  #isRead = false;
  #isClosed = false;
  #error: Error | undefined;
  readonly #readers: ((next: Next | Promise<Next>) => void)[] = [];

  push(event: RuntimeEvent): void {
    if (this.#isClosed) return;
    if (this.#readers.length > 0) {
      this.#readers.shift()?.({ done: false, value: event });
    } else if (
      !this.#isRead &&
      event.type === "text_delta" &&
      this.#events[this.#events.length - 1]?.type === "text_delta"
    ) {
      this.#joined.push(event.text);
    } else {
      this.#join();
      this.#events.push(event);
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
    if (this.#joined.length === 0) return;
    const { type, conversationId, turnId, runId, text } = this.#events.pop() as DeltaEvent;
    this.#events.push(
      Object.freeze({ type, conversationId, turnId, runId, text: text + this.#joined.splice(0).join("") }),
    );
  }
}
