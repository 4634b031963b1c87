import { AsyncResource } from "node:async_hooks";
import type { RunIds } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import type { Journal } from "../log/journal.js";
import type { Run } from "../run/run.js";
import { pause } from "../waiting/pause.js";
import { Pending } from "../waiting/pending.js";
import { Arrivals } from "./arrivals.js";
import { attend, follow, WAIT_MS, type Wait } from "./attend.js";
import { closedError } from "./refusals.js";
import { runSubagent } from "./subagents.js";
import { Suspects } from "./suspects.js";
import { type Crew, Worker } from "./worker.js";

/** How soon a cancellation from another process is noticed. */
const PULSE_MS = 200;
/** With doubling waits, about three seconds in all. */
const MAX_STORE_RETRIES = 5;

/** A runtime's workers, one for each conversation that is in use. All waiting for the store happens here. */
export class Workers implements Crew {
  readonly engine: Engine;
  readonly suspects: Suspects;
  readonly arrivals = new Arrivals();
  readonly pending = new Pending();
  readonly context = new AsyncResource("Runtime");
  readonly states: Crew["states"] = new LRUCache({
    max: 1_000,
    // In tokens: about 64 MB of text.
    maxSize: 16_000_000,
    sizeCalculation: ({ state }) => Math.ceil(state.history.tokens) + 1,
    // So that what another process has erased does not stay in this one's memory.
    ttl: 600_000,
    ttlAutopurge: true,
  });
  readonly delegate: Crew["delegate"] = (parent, call) => runSubagent(this.hold, parent, call);
  phase: Crew["phase"] = "open";
  /** One for each caller of `autoResume` that has not stopped it. */
  readonly sweeps = new Set<AbortController>();
  /** Set if turns are run by other processes. */
  readonly dispatch: ((conversationId: string) => Promise<void>) | undefined;
  readonly #workers = new Map<string, Worker>();
  /** For each conversation that is being looked after, what cuts its wait short. */
  readonly #alarms = new Map<string, AbortController>();
  #pulse: NodeJS.Timeout | undefined;
  #renewedAt = 0;

  constructor(engine: Engine, dispatch?: (conversationId: string) => Promise<void>) {
    this.engine = engine;
    this.suspects = new Suspects(engine.store);
    this.dispatch = dispatch;
  }

  get takesAll(): boolean {
    return this.sweeps.size > 0;
  }

  find(conversationId: string | undefined): Worker | undefined {
    return this.#workers.get(conversationId as string);
  }

  all(): Worker[] {
    return [...this.#workers.values()];
  }

  /** The run that a scope belongs to, while it lasts. */
  runOf({ conversationId, runId }: RunIds): Run | undefined {
    const run = this.find(conversationId)?.run;
    return run?.ids.runId === runId ? run : undefined;
  }

  /** The conversation's worker, which stays while it has a lease, a wait or a caller. */
  hire(id: string): Worker {
    const worker = this.#workers.get(id) ?? new Worker(this, id);
    this.#workers.set(id, worker);
    this.#pulse ??= this.#nextPulse();
    return worker;
  }

  /** Does `work` under the conversation's lease. */
  readonly hold = async <T>(
    id: string,
    work: (worker: Worker, journal: Journal) => Promise<T>,
    force = false,
  ): Promise<T | "busy" | "missing"> => {
    const worker = this.hire(id);
    try {
      return await this.pending.track(worker.hold((journal) => work(worker, journal), force));
    } finally {
      this.#dismiss(worker);
    }
  };

  /** Makes sure that the conversation is being looked after: at once, or after a `first` wait. */
  watch(id: string, first: Wait | null = null): Worker {
    const worker = this.hire(id);
    const alarm = this.#alarms.get(id);
    if (!alarm) this.pending.track(this.#lookAfter(worker, first));
    else if (!first) alarm.abort();
    return worker;
  }

  /** Says that the conversation's inbox has something new. */
  async notify(conversationId: string): Promise<void> {
    const inboxSeen = this.find(conversationId)?.journal?.checkInbox();
    this.watch(conversationId, this.dispatch ? { ms: WAIT_MS.relay } : null);
    try {
      await Promise.all([inboxSeen, this.dispatch?.(conversationId)]);
    } catch (thrown) {
      // The work is stored, so it is late rather than lost.
      this.engine.logger.warn({ conversationId }, `New work could not be announced: ${messageOf(thrown)}`);
    }
  }

  /** Ends the work on conversations that have been deleted. */
  revoke(ids: readonly string[]): void {
    for (const id of ids) {
      this.states.delete(id);
      this.find(id)?.loseLease();
      if (this.find(id)?.callers.size) this.watch(id);
    }
  }

  /** Gives running turns `graceMs` to end, cancels the rest, and fails the callers that are left. */
  async close(graceMs: number): Promise<void> {
    this.phase = "closing";
    for (const alarm of [...this.#alarms.values(), ...this.sweeps]) alarm.abort();
    if (graceMs > 0) {
      const drained = new AbortController();
      this.pending.drained().then(() => drained.abort());
      await pause(graceMs, drained.signal);
    }
    this.phase = "stopping";
    this.arrivals.cancel("all");
    for (const { run } of this.all()) run?.abort();
    await this.pending.drained();
    clearTimeout(this.#pulse);
    for (const worker of this.all()) if (worker.grant) await worker.release(worker.grant);
    for (const { callers } of this.all()) callers.failAll(closedError());
    this.states.clear();
  }

  async #lookAfter(worker: Worker, first: Wait | null): Promise<void> {
    const { id, callers } = worker;
    let alarm = new AbortController();
    let wait: Wait | null = null;
    this.#alarms.set(id, alarm);
    if (first && callers.size > 0) await pause(first.ms, alarm.signal);
    for (let failures = 0; this.phase === "open"; ) {
      if (alarm.signal.aborted) {
        alarm = new AbortController();
        this.#alarms.set(id, alarm);
        wait = null;
      }
      try {
        wait = await (this.dispatch ? follow(worker) : attend(this, worker, wait));
        failures = 0;
      } catch (thrown) {
        // The work is stored and may yet be run, so its callers are not told otherwise over a hiccup.
        wait = failures < MAX_STORE_RETRIES ? { ms: WAIT_MS.lease * 2 ** failures++ } : null;
        if (!wait) this.#giveUp(worker, thrown);
      }
      if (!wait && !alarm.signal.aborted) break;
      if (wait?.ms) await pause(wait.ms, alarm.signal);
    }
    this.#alarms.delete(id);
    this.#dismiss(worker);
  }

  #giveUp({ id, callers }: Worker, thrown: unknown): void {
    this.engine.logger.warn({ conversationId: id }, `Stored work could not be run: ${messageOf(thrown)}`);
    callers.failAll(thrown);
  }

  #dismiss({ id, isBusy, callers, grant }: Worker): void {
    if (!isBusy && !grant && callers.size === 0 && !this.#alarms.has(id)) this.#workers.delete(id);
  }

  #nextPulse(): NodeJS.Timeout {
    const beat = async (): Promise<void> => {
      await this.#tendLeases().catch((thrown) =>
        this.engine.logger.warn({}, `Leases could not be renewed: ${messageOf(thrown)}`),
      );
      for (const worker of this.all()) this.#dismiss(worker);
      this.#pulse = this.#workers.size > 0 ? this.#nextPulse() : undefined;
    };
    const ms = Math.min(PULSE_MS, this.engine.limits.leaseMs / 4);
    return this.context.runInAsyncScope(() => setTimeout(() => this.pending.track(beat()), ms).unref());
  }

  /** Renews every lease in one call, and passes on other processes' cancellations. */
  async #tendLeases(): Promise<void> {
    const { store, limits } = this.engine;
    const leases = this.all().flatMap(({ journal }) => journal?.lease ?? []);
    if (leases.length === 0) return;
    const now = performance.now();
    if (now - this.#renewedAt >= limits.leaseMs / 4) {
      for (const { conversationId, incarnation, epoch } of await store.leases.renew(leases, limits.leaseMs)) {
        const worker = this.find(conversationId);
        const held = worker?.journal?.lease;
        if (held?.epoch === epoch && held.incarnation === incarnation) worker?.loseLease();
      }
      this.#renewedAt = now;
    }
    for (const id of await store.inbox.cancelled()) await this.find(id)?.journal?.checkInbox();
  }
}
