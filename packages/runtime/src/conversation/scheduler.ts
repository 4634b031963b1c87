import { AsyncResource } from "node:async_hooks";
import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import type { Run } from "../loop/run.js";
import { Cancellation } from "../waiting/cancellation.js";
import { pause } from "../waiting/pause.js";
import { Pending } from "../waiting/pending.js";
import { type AdvancePolicy, advance, type Progress } from "./advance.js";
import { Arrivals } from "./arrivals.js";
import { Runner } from "./runner.js";
import type { Session } from "./session.js";
import { Sessions } from "./sessions.js";
import { Waiters } from "./waiters.js";

/** How often a caller looks at a conversation that another process holds, or that waits for a person. */
const POLL_MS = 100;
/** With a relay, polling only makes up for lost events. */
const RELAYED_POLL_MS = 1_000;
/** How long a queued message is left to the process that sent it, before this one runs it. */
const ORPHAN_MS = 500;
/** With doubling waits, about three seconds in all. */
const MAX_STORE_RETRIES = 5;

interface Driver {
  /** Cancelled when something has changed, to cut a wait short. */
  wake: Cancellation;
}

/** Gets stored work done: here, by another process that holds the lease, or by whoever `dispatch` tells. */
export class Scheduler {
  readonly sessions: Sessions;
  readonly waiters: Waiters;
  readonly runner: Runner;
  readonly arrivals = new Arrivals();
  readonly pending = new Pending();
  isClosing = false;
  readonly #engine: Engine;
  readonly #dispatch: ((conversationId: string) => Promise<void>) | undefined;
  /** For turns that nobody here is waiting on. */
  readonly #context = new AsyncResource("Runtime");
  readonly #drivers = new Map<string, Driver>();

  constructor(engine: Engine, dispatch?: (conversationId: string) => Promise<void>) {
    this.#engine = engine;
    this.#dispatch = dispatch;
    this.sessions = new Sessions(engine, (id) => this.waiters.released(id));
    this.runner = new Runner(engine, this.sessions);
    this.waiters = new Waiters(
      engine.store,
      ({ conversationId, turnId }) => this.sessions.get(conversationId)?.run?.ids.turnId === turnId,
    );
  }

  /** Says that the conversation's inbox has something new. */
  async notify(conversationId: string): Promise<void> {
    const inboxSeen = this.sessions.get(conversationId)?.journal.checkInbox();
    this.watch(conversationId);
    try {
      await Promise.all([inboxSeen, this.#dispatch?.(conversationId)]);
    } catch (thrown) {
      // The work is stored, so it is late rather than lost.
      this.#engine.logger.warn({ conversationId }, `New work could not be announced: ${messageOf(thrown)}`);
    }
  }

  /** Makes sure that the conversation is being looked after. */
  watch(conversationId: string): void {
    const running = this.#drivers.get(conversationId);
    running?.wake.cancel();
    if (running) return;
    const driver = { wake: new Cancellation() };
    this.#drivers.set(conversationId, driver);
    this.pending.track(
      this.#dispatch ? this.#followOnly(conversationId, driver) : this.#drive(conversationId, driver),
    );
  }

  /** Makes the next run under a held lease. */
  advance(
    session: Session,
    resumes: AdvancePolicy["resumes"],
    prepare?: (run: Run) => void,
  ): Promise<Progress> {
    return advance(this.#engine, this.runner, session, {
      resumes,
      launch: (run, perform) => {
        prepare?.(run);
        const caller = this.waiters
          .of(run.ids.conversationId)
          .find(({ turnId }) => turnId === run.ids.turnId);
        run.outputSchema = caller?.outputSchema;
        return (caller?.context ?? this.#context).runInAsyncScope(perform);
      },
    });
  }

  close(): void {
    this.isClosing = true;
    for (const { wake } of this.#drivers.values()) wake.cancel();
  }

  async #drive(id: string, driver: Driver): Promise<void> {
    for (let failures = 0, isMore = true; isMore && !this.isClosing; ) {
      if (driver.wake.isCancelled) driver.wake = new Cancellation();
      try {
        isMore = (await this.#driveOnce(id, driver)) || driver.wake.isCancelled;
        failures = 0;
      } catch (thrown) {
        // The work is stored and may yet be run, so its callers are not told otherwise over a hiccup.
        isMore = failures < MAX_STORE_RETRIES;
        if (isMore) await pause(POLL_MS * 2 ** failures++, driver.wake);
        else for (const handle of this.waiters.of(id)) if (handle.isStored) this.waiters.fail(handle, thrown);
      }
    }
    this.#drivers.delete(id);
  }

  /** Makes one run, or waits a little for the chance to. False once nothing is left to look after. */
  async #driveOnce(id: string, driver: Driver): Promise<boolean> {
    let queued = 0;
    const progress = await this.sessions.hold(id, async (session) => {
      const result = await this.#advanceForWaiters(session);
      queued = session.journal.inbox.length;
      return result;
    });
    if (progress !== "ran") await this.waiters.follow(id);
    const isAwaited = this.waiters.of(id).length > 0;

    if (progress === "ran") {
      if (!isAwaited && queued > 0) await pause(ORPHAN_MS, driver.wake);
      return isAwaited || queued > 0;
    }
    // The holder may be past its last look at the inbox, so a cancellation is seen through.
    const isCancelling =
      !isAwaited && progress === "busy" && (await this.#engine.store.inbox.cancelled()).includes(id);
    if (!isAwaited && !isCancelling) return false;
    await (progress === "blocked"
      ? this.#untilInboxChanges(id, driver, queued)
      : pause(POLL_MS, driver.wake));
    return true;
  }

  async #advanceForWaiters(session: Session): Promise<Progress> {
    const { id } = session.journal.conversation;
    // Another process may have begun what a caller here is waiting for, and then died.
    if (session.journal.state.turn) await this.waiters.follow(id);
    if (this.isClosing) return "idle";
    return this.advance(session, (turnId) => this.waiters.of(id).some((handle) => handle.turnId === turnId));
  }

  /** Only reads, so that waiting for days costs the store no writes. */
  async #untilInboxChanges(id: string, { wake }: Driver, length: number): Promise<void> {
    for (let delay = POLL_MS; !wake.isCancelled; delay = Math.min(delay * 2, ORPHAN_MS / 2)) {
      await pause(delay, wake);
      if (wake.isCancelled || this.waiters.of(id).length === 0) return;
      if ((await this.#engine.store.inbox.list(id)).length !== length) return;
      if ((await this.#engine.store.conversations.get(id))?.status !== "awaiting_approval") return;
    }
  }

  async #followOnly(id: string, driver: Driver): Promise<void> {
    while (!this.isClosing && this.waiters.of(id).length > 0) {
      driver.wake = new Cancellation();
      // A store that is restarting is waited out: the work is safe in it.
      await this.waiters.follow(id).catch(() => {});
      if (this.waiters.of(id).length > 0) await pause(RELAYED_POLL_MS, driver.wake);
    }
    this.#drivers.delete(id);
  }
}
