import { setTimeout as sleep } from "node:timers/promises";
import { failedAs, RequestError } from "./client.js";
import type { Connection } from "./connection.js";
import { retryDelay } from "./options.js";
import { sendNext, type TurnSource } from "./sender.js";
import { entriesOf } from "./storage.js";

const MAX_SENDERS = 16;
const HELD_RECHECK_MS = 100;
const FLUSH_RECHECK_MS = 5;

interface Due {
  at: number;
  failures: number;
  /** False after a failure that trying again at once is unlikely to mend. */
  isPromising: boolean;
}

/** Works through the stored queue, each conversation in order. Its timers keep no process alive. */
export class Outbox {
  readonly #due = new Map<string, Due>();
  readonly #sending = new Map<string, Promise<void>>();
  readonly #poller: NodeJS.Timeout;
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> = Promise.resolve();
  #nextLook: Promise<void> | null = null;
  #wantsSweep = false;
  /** While the server refuses connections, the backlog is not tried conversation by conversation. */
  #pausedUntil = 0;

  constructor(
    private readonly connection: Connection,
    private readonly source: TurnSource,
  ) {
    this.#poller = setInterval(() => this.look(true), connection.settings.pollIntervalMs).unref();
  }

  /** Collects new turns; a sweep also finds those that other processes queued. It never rejects. */
  look(sweep = false): Promise<void> {
    this.#wantsSweep ||= sweep;
    this.#nextLook ??= this.#looking.then(() => {
      this.#nextLook = null;
      this.#looking = this.#lookNow().catch((error) => this.#report("Turns could not be queued yet", error));
      return this.#looking;
    });
    return this.#nextLook;
  }

  /** Tries everything now, and waits for the retries too: all of them, or just the promising ones. */
  async flush(retries: "all" | "promising"): Promise<void> {
    const deadline = Date.now() + this.connection.settings.flushTimeoutMs;
    this.#pausedUntil = 0;
    for (const due of this.#due.values()) due.at = 0;
    let hasLooked = false;
    void this.look(true).then(() => {
      hasLooked = true;
    });
    const isAwaited = ({ at, isPromising }: Due): boolean =>
      at < deadline && (retries === "all" || (isPromising && this.#pausedUntil <= Date.now()));
    const isBusy = (): boolean =>
      !hasLooked || this.#sending.size > 0 || [...this.#due.values()].some(isAwaited);
    while (!this.#isClosed && Date.now() < deadline && isBusy()) await sleep(FLUSH_RECHECK_MS);
  }

  /** Close the client first. Resolves once nothing more will touch the store. */
  async close(): Promise<void> {
    clearInterval(this.#poller);
    clearTimeout(this.#timer);
    await Promise.all([this.#looking, ...this.#sending.values()]);
  }

  get #isClosed(): boolean {
    return this.connection.client.isClosed;
  }

  async #lookNow(): Promise<void> {
    const sweep = this.#wantsSweep;
    this.#wantsSweep = false;
    if (this.#isClosed) return;
    try {
      await this.source.collect((lane) => this.#wake(lane));
    } finally {
      this.#pump();
    }
    if (!sweep) return;
    for await (const { key } of entriesOf(this.connection.storage, "queue/")) {
      if (this.#isClosed) return;
      this.#wake(key.split("/")[1] as string);
    }
    this.#pump();
  }

  #wake(lane: string): void {
    if (!this.#due.has(lane)) this.#due.set(lane, { at: 0, failures: 0, isPromising: true });
  }

  #pump(): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    const now = Date.now();
    let next = Number.POSITIVE_INFINITY;
    for (const [lane, due] of this.#due) {
      if (this.#sending.size >= MAX_SENDERS) return;
      if (this.#sending.has(lane)) continue;
      const at = Math.max(due.at, this.#pausedUntil);
      if (at > now) next = Math.min(next, at);
      else {
        this.#due.delete(lane);
        this.#sending.set(lane, this.#send(lane, due.failures));
      }
    }
    if (Number.isFinite(next)) this.#timer = setTimeout(() => this.#pump(), next - now).unref();
  }

  async #send(lane: string, failures: number): Promise<void> {
    const { settings } = this.connection;
    try {
      const attempt = await sendNext(this.connection, this.source, lane);
      if (attempt === "sent") this.#wake(lane);
      if (attempt === "held") {
        const at = Date.now() + Math.min(HELD_RECHECK_MS, settings.retryDelayMs);
        this.#due.set(lane, { at, failures, isPromising: true });
      }
    } catch (error) {
      this.#report("A turn could not be recorded yet, and stays queued", error);
      // One lost reply or one deleted session is mended by the next attempt.
      const isPromising =
        failures === 0 && error instanceof RequestError && (error.mayHaveLanded || failedAs(error, 404));
      const at = Date.now() + retryDelay(settings, failures + 1);
      this.#due.set(lane, { at, failures: failures + 1, isPromising });
      if (failedAs(error, "unreachable")) this.#pausedUntil = Date.now() + settings.retryDelayMs;
    }
    this.#sending.delete(lane);
    this.#pump();
  }

  #report(what: string, error: unknown): void {
    if (!this.#isClosed) this.connection.warn(what, error);
  }
}
