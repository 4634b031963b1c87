import { setTimeout as sleep } from "node:timers/promises";
import { AgentError, type Runtime } from "@vellumai/runtime";
import { type Job, keyOf, type Queue } from "./queue.js";
import type { Warn } from "./warn.js";

/** Makes up for a notification that was lost. */
const POLL_MS = 1000;
/** Each size is a statement of its own to prepare. */
const MAX_BATCH = 32;
const SWEEP_MS = 2000;
/** A sweep of a long backlog rests this many times as long as it took. */
const SWEEP_REST_FACTOR = 20;

/** Turns jobs into `runtime.work`. A job is done once work begins; from then on the lease speaks for it. */
export class Worker {
  readonly #running = new Map<string, Promise<void>>();
  /** How many of those are each tenant's. */
  readonly #shares = new Map<string, number>();
  readonly #stopping = new AbortController();
  /** Ends the rest between looks at the queue. */
  #alarm = new AbortController();
  #taking: Promise<void> | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly queue: Queue,
    private readonly warn: Warn,
    private readonly concurrency: number,
  ) {}

  async start(): Promise<void> {
    const watching = this.queue.watch(() => this.#alarm.abort());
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
    const { queue, warn } = this;
    while (!this.#stopping.signal.aborted) {
      this.#alarm = new AbortController();
      const room = Math.min(this.concurrency - this.#running.size, MAX_BATCH);
      const taken = room > 0 ? this.#takeFairly(room) : Promise.resolve([]);
      const jobs = await taken.catch((error) => {
        warn("Jobs could not be taken, and will be tried again.", error);
        return [];
      });
      if (this.#stopping.signal.aborted) return jobs.length > 0 ? queue.add(jobs) : undefined;
      const refused = jobs.filter((job) => !this.#begin(job));
      if (refused.length > 0) await queue.add(refused);
      if (room > 0 && jobs.length === room) continue;
      await sleep(POLL_MS, undefined, { signal: this.#alarm.signal }).catch(() => {});
    }
  }

  /** Tenants that have their share of this worker already get only the room that nobody else wants. */
  async #takeFairly(room: number): Promise<Job[]> {
    const { queue, runtime } = this;
    const holding = (least: number): string[] =>
      [...this.#shares].flatMap(([id, share]) => (share >= least ? id : []));
    const { maxTenantTurns } = runtime.limits;
    const full = holding(maxTenantTurns);
    const served = holding(Math.min(maxTenantTurns, this.concurrency / (this.#shares.size + 1)));
    const jobs = await queue.take(room, served);
    if (jobs.length === room || served.length === full.length) return jobs;
    // The first jobs have left the queue, so a failure here must not lose them.
    return [...jobs, ...(await queue.take(room - jobs.length, full).catch(() => []))];
  }

  /**
   * False if its tenant is at its limit. A job for a conversation that is being worked on here waits its turn,
   * since it would find that busy.
   */
  #begin(job: Job): boolean {
    const key = keyOf(job);
    const before = this.#running.get(key);
    const { maxTenantTurns } = this.runtime.limits;
    if (!before && this.#shareOf(job) >= maxTenantTurns) return false;
    if (!before) this.#count(job, 1);
    const run: Promise<void> = (before ?? Promise.resolve())
      .then(() => this.#run(job))
      .finally(() => {
        if (this.#running.size === this.concurrency || this.#shareOf(job) === maxTenantTurns)
          this.#alarm.abort();
        if (this.#running.get(key) !== run) return;
        this.#running.delete(key);
        this.#count(job, -1);
      });
    this.#running.set(key, run);
    return true;
  }

  #shareOf({ tenantId }: Job): number {
    return (tenantId && this.#shares.get(tenantId)) || 0;
  }

  #count(job: Job, change: number): void {
    if (!job.tenantId) return;
    const share = this.#shareOf(job) + change;
    if (share > 0) this.#shares.set(job.tenantId, share);
    else this.#shares.delete(job.tenantId);
  }

  /** A job that finds the conversation busy elsewhere is dropped: that holder sees the new work. */
  async #run(job: Job): Promise<void> {
    const { runtime, queue, warn } = this;
    if (this.#stopping.signal.aborted) return queue.add([job]);
    await (job.tenantId ? runtime.tenant(job.tenantId) : runtime).work(job.id).catch((error) => {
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
        const jobs = await this.runtime.conversations.interrupted();
        if (jobs.length > 0 && !signal.aborted) await this.queue.add(jobs);
        restMs = Math.min(Math.max(SWEEP_MS, (performance.now() - started) * SWEEP_REST_FACTOR), 30_000);
      } catch (error) {
        if (!signal.aborted) {
          this.warn("The search for interrupted turns failed, and will be tried again.", error);
        }
      }
      await sleep(restMs, undefined, { signal }).catch(() => {});
    }
  }
}
