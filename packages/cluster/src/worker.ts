import { setTimeout as sleep } from "node:timers/promises";
import { AgentError, type Runtime, type Store } from "@vellumai/runtime";
import type { Queue } from "./queue.js";
import type { Warn } from "./warn.js";

const SWEEP_MS = 2000;
/** A sweep of a long backlog rests this many times as long as it took. */
const SWEEP_REST_FACTOR = 20;

interface WorkerParts {
  readonly runtime: Runtime;
  readonly store: Store;
  readonly queue: Queue;
  readonly warn: Warn;
}

/** Turns jobs into `runtime.work`. A job is done once work begins; from then on the lease speaks for it. */
export class Worker {
  readonly #parts: WorkerParts;
  readonly #concurrency: number;
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #stopTaking: Promise<() => Promise<void>> | undefined;
  #onRoom = (): void => {};

  constructor(parts: WorkerParts, concurrency: number) {
    this.#parts = parts;
    this.#concurrency = concurrency;
  }

  async start(): Promise<void> {
    this.#stopTaking = this.#parts.queue.take((id) => this.#accept(id));
    await this.#stopTaking;
    void this.#sweep();
  }

  /** Resolves when the running turns have ended. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#onRoom();
    await (await this.#stopTaking)?.();
    await Promise.all(this.#running);
  }

  /** Resolves when there is room for another job, which leaves waiting jobs to workers that have room. */
  async #accept(id: string): Promise<void> {
    if (this.#stopping.signal.aborted) return this.#parts.queue.add([id]);
    const run = this.#run(id).finally(() => {
      this.#running.delete(run);
      this.#onRoom();
    });
    this.#running.add(run);
    if (this.#running.size < this.#concurrency) return;
    await new Promise<void>((resolve) => {
      this.#onRoom = resolve;
    });
  }

  /**
   * A job that finds the conversation busy is dropped, so each holder looks at the inbox again after letting
   * go. What is still there on a second look is waiting for an approval.
   */
  async #run(id: string): Promise<void> {
    const { runtime, store, queue, warn } = this.#parts;
    try {
      for (let seen = new Set<string>(); ; ) {
        await runtime.work(id);
        const waiting = (await store.inbox.list(id)).map((item) => item.id);
        if (waiting.every((itemId) => seen.has(itemId))) return;
        if (this.#stopping.signal.aborted) return await queue.add([id]);
        seen = new Set(waiting);
      }
    } catch (error) {
      if (AgentError.is(error, "conversation_busy") || this.#stopping.signal.aborted) return;
      warn("A conversation's work failed, and will be tried again.", error);
    }
  }

  /** Queues the work that has no job: its worker died, or its server did before it could dispatch. */
  async #sweep(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      let restMs = SWEEP_MS;
      try {
        const started = performance.now();
        const ids = (await this.#parts.runtime.conversations.interrupted()).map(({ id }) => id);
        if (ids.length > 0 && !signal.aborted) await this.#parts.queue.add(ids);
        restMs = Math.min(Math.max(SWEEP_MS, (performance.now() - started) * SWEEP_REST_FACTOR), 30_000);
      } catch (error) {
        if (!signal.aborted) {
          this.#parts.warn("The search for interrupted turns failed, and will be tried again.", error);
        }
      }
      await sleep(restMs, undefined, { signal }).catch(() => {});
    }
  }
}
