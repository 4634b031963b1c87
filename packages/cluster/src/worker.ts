import { setTimeout as sleep } from "node:timers/promises";
import { AgentError, type Runtime } from "@vellumai/runtime";
import type { Queue } from "./queue.js";
import type { Warn } from "./warn.js";

/** Makes up for a notification that was lost. */
const POLL_MS = 1000;
/** Each size is a statement of its own to prepare. */
const MAX_BATCH = 32;
const SWEEP_MS = 2000;
/** A sweep of a long backlog rests this many times as long as it took. */
const SWEEP_REST_FACTOR = 20;

interface WorkerParts {
  readonly runtime: Runtime;
  readonly queue: Queue;
  readonly warn: Warn;
}

/** Turns jobs into `runtime.work`. A job is done once work begins; from then on the lease speaks for it. */
export class Worker {
  readonly #parts: WorkerParts;
  readonly #concurrency: number;
  readonly #running = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  /** Ends the rest between looks at the queue. */
  #alarm = new AbortController();
  #taking: Promise<void> | undefined;

  constructor(parts: WorkerParts, concurrency: number) {
    this.#parts = parts;
    this.#concurrency = concurrency;
  }

  async start(): Promise<void> {
    const watching = this.#parts.queue.watch(() => this.#alarm.abort());
    this.#taking = watching.then(
      (watch) => this.#take().finally(() => watch.close()),
      () => {},
    );
    await watching;
    void this.#sweep();
  }

  /** Resolves when the running turns have ended. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#alarm.abort();
    await this.#taking;
    await Promise.all(this.#running.values());
  }

  /** Takes only as many jobs as it has room for, which leaves the others to workers that have room. */
  async #take(): Promise<void> {
    const { queue, warn } = this.#parts;
    while (!this.#stopping.signal.aborted) {
      this.#alarm = new AbortController();
      const room = Math.min(this.#concurrency - this.#running.size, MAX_BATCH);
      const taken = room > 0 ? queue.take(room) : Promise.resolve([]);
      const ids = await taken.catch((error) => {
        warn("Jobs could not be taken, and will be tried again.", error);
        return [];
      });
      if (this.#stopping.signal.aborted) return ids.length > 0 ? queue.add(ids) : undefined;
      for (const id of ids) this.#begin(id);
      if (room > 0 && ids.length === room) continue;
      await sleep(POLL_MS, undefined, { signal: this.#alarm.signal }).catch(() => {});
    }
  }

  /** A job for a conversation that is being worked on here waits its turn, since it would find that busy. */
  #begin(id: string): void {
    const run: Promise<void> = (this.#running.get(id) ?? Promise.resolve())
      .then(() => this.#run(id))
      .finally(() => {
        if (this.#running.size === this.#concurrency) this.#alarm.abort();
        if (this.#running.get(id) === run) this.#running.delete(id);
      });
    this.#running.set(id, run);
  }

  /** A job that finds the conversation busy elsewhere is dropped: that holder sees the new work. */
  async #run(id: string): Promise<void> {
    const { runtime, queue, warn } = this.#parts;
    if (this.#stopping.signal.aborted) return queue.add([id]);
    await runtime.work(id).catch((error) => {
      if (AgentError.is(error, "conversation_busy") || this.#stopping.signal.aborted) return;
      warn("A conversation's work failed, and will be tried again.", error);
    });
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
