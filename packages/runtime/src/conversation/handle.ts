import { AsyncResource } from "node:async_hooks";
import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import { Mutex } from "async-mutex";
import type { Turn, TurnIds, TurnResult } from "../api/turn.js";
import { fromErrorData } from "../errors/errors.js";
import { STORED_EVENT_TYPES } from "../log/events.js";
import { Follower } from "../log/follower.js";
import { thaw } from "../log/plain.js";
import { findEntry, readLog } from "../log/replay.js";
import type { RunEnd } from "../log/state.js";
import { type CompiledSchema, validate } from "../plugins/schema.js";
import { invalidOutput } from "../run/typed-answer.js";
import type { LeaseGrant, LogQuery } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import { deferred } from "../waiting/promises.js";
import { cancelTurn } from "./cancel.js";
import { EventQueue } from "./event-queue.js";
import { closedError, refusal, storeFailure } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";

/** What a caller waits for. */
export interface Awaited extends TurnIds {
  /** Cancels the turn. */
  readonly signal?: AbortSignal;
  /** Events up to this `seq` are not the caller's. */
  readonly after?: number;
  /** For an answer: events are skipped until the one that resolves this pending call. */
  readonly answerId?: string;
  readonly outputSchema?: CompiledSchema;
  /** The lease, if it was free and was taken in the commit that stored the message. */
  readonly grant?: LeaseGrant;
  /** True if the turn had been sent before, and so may be under way or over. */
  readonly isRepeat?: boolean;
}

/** Whatever goes wrong in `start` rejects the turn's promises; nothing is thrown at the caller. */
export function beginTurn(scheduler: Scheduler, start: (handle: TurnHandle) => Promise<void>): Turn {
  const handle = new TurnHandle(scheduler);
  const { plugins } = scheduler.engine;
  const begin = async (): Promise<void> => {
    const loading = plugins.prepare();
    if (loading) await loading;
    plugins.current.assertComplete();
    await start(handle);
  };
  if (scheduler.isOpen) scheduler.pending.track(begin().catch((thrown) => handle.fail(thrown)));
  else handle.fail(closedError());
  return handle.turn;
}

/** The caller's side of a turn. It learns everything from events, so the turn may run in any process. */
export class TurnHandle {
  /** The caller's async context, so that a queued turn has its own trace and not that of the turn before. */
  readonly context = new AsyncResource("Turn");
  readonly #events = new EventQueue();
  readonly #accepted = deferred<TurnIds>();
  readonly #result = deferred<TurnResult>();
  #awaited: Awaited = { conversationId: "", turnId: "" };
  #awaitedAnswer: string | undefined;
  /** True if the caller's answer left others pending. */
  #isPartialAnswer = false;
  /** The last stored event that the caller has had. */
  #seq = 0;
  #end: RunEnd | null = null;
  /** Made only if the turn runs elsewhere. */
  #remote: { readonly follower: Follower; readonly reading: Mutex } | undefined;
  #heardAt = performance.now();
  #unlisten: (() => void) | undefined;

  readonly turn: Turn = {
    accepted: this.#accepted.promise,
    result: this.#result.promise,
    [Symbol.asyncIterator]: this.#events.open,
  };

  constructor(private readonly scheduler: Scheduler) {}

  get turnId(): string {
    return this.#awaited.turnId;
  }

  /** The request is stored: has it scheduled, and waits for whoever runs it. */
  async schedule(awaited: Awaited): Promise<void> {
    const { conversationId, signal, isRepeat } = awaited;
    this.#register(awaited);
    if (isRepeat) await this.scheduler.conversation(conversationId).catchUp();
    if (signal?.aborted) await this.#cancel();
    else this.#unlisten ??= onAbort(signal, () => this.#cancel());
    await this.scheduler.announce(conversationId);
    this.#accept();
  }

  /** Waits for a turn that the caller itself is about to run. */
  listen(awaited: Awaited): void {
    this.#register(awaited);
    this.#unlisten = onAbort(awaited.signal, () => this.#cancel());
    this.#accept();
  }

  /** Takes an event of this process. */
  see(event: RuntimeEvent): void {
    this.#take(event);
    this.settleIfDue();
  }

  /** Takes another process's event. `previous` is the `seq` of the turn's stored event before it, if known. */
  receive(event: RuntimeEvent, previous: number | undefined): void {
    const isFirst = (event.type === "turn_started" && !event.isResumed) || this.#isAwaitedAnswer(event);
    this.#heardAt = performance.now();
    // If the log cannot be read now, the next look at it gives this event too.
    this.#follow((follower) => follower.hear(event, isFirst ? 0 : previous)).catch(() => {});
  }

  /** Whether the turn may be running elsewhere, and nothing has been heard of it for `quietMs`. */
  mayBeBehind(quietMs: number): boolean {
    return !this.#isRunningHere && performance.now() - this.#heardAt >= quietMs;
  }

  /** Reads what other processes have logged. The turn must have left the inbox. */
  async catchUp(): Promise<void> {
    const before = this.#seq;
    await this.#follow((follower) => follower.poll());
    if (this.#seq > before || (await this.#read({ limit: 1 })).length > 0 || this.#isRunningHere) return;
    this.fail(refusal("conversation_not_found", this.#awaited.conversationId, "was deleted or rewound."));
  }

  /** A run in this process settles its callers only once it is disposed of, after its `turn-end`. */
  settleIfDue(): void {
    if (!(this.#end || this.#isPartialAnswer) || this.#isRunningHere) return;
    this.#isPartialAnswer = false;
    if (this.#end) this.#settle(this.#end);
    else this.settleAsWaiting().catch((thrown) => this.fail(thrown));
  }

  /** Settles with the end that the turn's last run had, and the calls that still wait. */
  async settleAsWaiting(): Promise<void> {
    const { conversationId, turnId } = this.#awaited;
    const { store } = this.scheduler.engine;
    const approvals = await store.approvals.list({ conversationId });
    const open = await store.suspensions.list({ conversationId });
    const suspensions = open.filter((call) => call.turnId === turnId);
    const end = await findEntry(store, conversationId, "turn_completed", { turnId, reverse: true });
    const awaited = end?.exitReason === "suspended" ? suspensions : approvals;
    // If the last answer is in, the resumed run will give the result.
    if (end && awaited.length > 0) this.#settle({ ...end, approvals, suspensions });
  }

  fail(thrown: unknown): void {
    const error = storeFailure(thrown);
    this.#accepted.reject(error);
    this.#result.reject(error);
    this.#close(error);
  }

  get #isRunningHere(): boolean {
    return this.scheduler.find(this.#awaited.conversationId)?.run?.ids.turnId === this.turnId;
  }

  #register(awaited: Awaited): void {
    const { outputSchemas, keyOf } = this.scheduler.engine;
    if (awaited.outputSchema) outputSchemas.set(keyOf(awaited.turnId), awaited.outputSchema);
    this.#awaited = { ...awaited, outputSchema: outputSchemas.get(keyOf(awaited.turnId)) };
    this.#awaitedAnswer = awaited.answerId;
    this.#seq = awaited.after ?? 0;
    this.scheduler.conversation(awaited.conversationId).addCaller(this, awaited.grant);
  }

  #accept(): void {
    this.#accepted.resolve({ conversationId: this.#awaited.conversationId, turnId: this.turnId });
  }

  #cancel(): Promise<unknown> {
    const { conversationId, turnId } = this.#awaited;
    const { engine, pending } = this.scheduler;
    const warn = (): void =>
      engine.logger.warn({ conversationId, turnId }, "A cancellation could not be stored.");
    return pending.track(cancelTurn(this.scheduler, turnId, conversationId).catch(warn));
  }

  #read(query: LogQuery): Promise<StoredEvent[]> {
    const { conversationId, turnId } = this.#awaited;
    const { store } = this.scheduler.engine;
    return readLog(store, conversationId, { ...query, turnId, types: STORED_EVENT_TYPES });
  }

  /** Updates the follower, and then delivers every event that it has ready. */
  #follow(tell: (follower: Follower) => void): Promise<void> {
    this.#remote ??= { follower: new Follower({ after: this.#seq }), reading: new Mutex() };
    const { follower, reading } = this.#remote;
    tell(follower);
    return reading.runExclusive(async () => {
      while (follower.hasMore) {
        const { events } = await follower.next({ read: (query) => this.#read(query) });
        for (const event of events) this.#take(event);
      }
      this.settleIfDue();
    });
  }

  #isAwaitedAnswer(event: RuntimeEvent): boolean {
    if (event.type === "approval_resolved") return event.approvalId === this.#awaitedAnswer;
    return event.type === "suspension_resolved" && event.suspensionId === this.#awaitedAnswer;
  }

  #take(event: RuntimeEvent): void {
    if (this.#awaitedAnswer !== undefined) {
      if (!this.#isAwaitedAnswer(event)) return;
      this.#awaitedAnswer = undefined;
      this.#isPartialAnswer = event.type === "approval_resolved" && event.remaining > 0;
    }
    if ("seq" in event) {
      if (event.seq !== 0 && event.seq <= this.#seq) return;
      this.#seq = Math.max(this.#seq, event.seq);
      if (event.type === "turn_completed" || event.type === "turn_failed") this.#end = event;
      else if (event.type === "turn_started") this.#end = null;
    }
    this.#events.push(event);
  }

  #settle(end: RunEnd): void {
    const { conversationId, turnId, exitReason, text, usage, approvals, suspensions = [], refusal } = end;
    const common = { conversationId, turnId, exitReason, text, usage, approvals, suspensions };
    const result = refusal ? { ...common, refusal } : common;
    this.#end = null;
    this.#accept();
    if (end.type === "turn_failed") this.#result.resolve({ ...result, error: fromErrorData(end.error) });
    else this.#result.resolve(end.output === undefined ? result : this.#withOutput(result, thaw(end.output)));
    this.#close();
  }

  #close(error?: Error): void {
    this.scheduler.find(this.#awaited.conversationId)?.removeCaller(this);
    this.#events.close(error);
    this.#unlisten?.();
    this.#unlisten = () => {};
  }

  /** The log holds the answer as JSON; parsing it with the caller's schema applies any transforms. */
  async #withOutput(result: TurnResult, json: unknown): Promise<TurnResult> {
    const { outputSchema } = this.#awaited;
    if (!outputSchema) return { ...result, output: json };
    const validation = await validate(outputSchema, json, { ms: this.scheduler.engine.limits.hookTimeoutMs });
    if (validation.problem === undefined) return { ...result, output: validation.value };
    return { ...result, error: invalidOutput(validation.problem) };
  }
}
