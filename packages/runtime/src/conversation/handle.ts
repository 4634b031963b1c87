import { AsyncResource } from "node:async_hooks";
import type { RuntimeEvent } from "@vellumai/plugin-api";
import { Mutex } from "async-mutex";
import type { Turn, TurnIds, TurnResult } from "../api/turn.js";
import { fromErrorData, toAgentError } from "../errors/errors.js";
import { thaw } from "../log/plain.js";
import type { RunEnd } from "../log/state.js";
import type { CompiledSchema } from "../plugins/schema.js";
import { validate } from "../plugins/validate.js";
import { invalidOutput } from "../run/typed-answer.js";
import { EventQueue } from "./event-queue.js";

interface Deferred<T> {
  readonly promise: Promise<T>;
  resolve(value: T | Promise<T>): void;
  reject(error: Error): void;
}

/** A caller may watch only the events or only one promise, so none is an unhandled rejection. */
function deferred<T>(): Deferred<T> {
  let resolve!: Deferred<T>["resolve"];
  let reject!: Deferred<T>["reject"];
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  promise.catch(() => {});
  return { promise, resolve, reject };
}

/** The caller's side of a turn. It learns everything from events, so the turn may run in any process. */
export class TurnHandle {
  conversationId = "";
  turnId = "";
  /** For an answer: nothing is ours until this approval's resolution has been seen. */
  awaitedApproval: string | null = null;
  /** True if that answer left others pending. */
  isPartialAnswer = false;
  outputSchema: CompiledSchema | undefined;
  /** The last stored event that the caller has had. */
  seq = 0;
  /** The last stored event that closed a reply, after which that reply's deltas are stale. */
  repliedSeq = 0;
  /** When an event was last relayed, or else when the caller began to wait. */
  heardAt: number = performance.now();
  /** Keeps relayed events in order while a gap before one of them is read from the log. */
  readonly relay = new Mutex();
  end: RunEnd | null = null;
  onSettled: (() => void) | undefined;
  readonly turn: Turn;
  /** The caller's async context, so that a queued turn has its own trace and not that of the turn before. */
  readonly context = new AsyncResource("Turn");
  readonly #events = new EventQueue();
  readonly #accepted = deferred<TurnIds>();
  readonly #result = deferred<TurnResult>();
  readonly #schemaTimeoutMs: number;

  constructor(schemaTimeoutMs: number) {
    this.#schemaTimeoutMs = schemaTimeoutMs;
    const events = this.#events;
    this.turn = {
      accepted: this.#accepted.promise,
      result: this.#result.promise,
      [Symbol.asyncIterator]: () => events.open(),
    };
  }

  accept(): void {
    this.#accepted.resolve({ conversationId: this.conversationId, turnId: this.turnId });
  }

  /** Takes an event. True if the caller may now be due a result. */
  see(event: RuntimeEvent): boolean {
    if (this.awaitedApproval !== null) {
      if (event.type !== "approval_resolved" || event.approvalId !== this.awaitedApproval) return false;
      this.awaitedApproval = null;
      this.isPartialAnswer = event.remaining > 0;
    }
    if ("seq" in event) {
      const { seq, type } = event;
      if (seq !== 0 && seq <= this.seq) return false;
      this.seq = Math.max(this.seq, seq);
      if (type === "message" || type === "turn_started") this.repliedSeq = seq;
      if (type === "turn_completed" || type === "turn_failed") this.end = event;
      else if (type === "turn_started") this.end = null;
    }
    this.#events.push(event);
    return this.end !== null || this.isPartialAnswer;
  }

  settle(end: RunEnd): void {
    const { conversationId, turnId, exitReason, text, usage, approvals, refusal } = end;
    const result: TurnResult = {
      conversationId,
      turnId,
      exitReason,
      text,
      usage,
      approvals,
      ...(refusal && { refusal }),
    };
    this.accept();
    if (end.type === "turn_failed") this.#result.resolve({ ...result, error: fromErrorData(end.error) });
    else this.#result.resolve(end.output === undefined ? result : this.#withOutput(result, thaw(end.output)));
    this.#events.close();
    this.onSettled?.();
  }

  fail(thrown: unknown): void {
    const error = toAgentError(thrown, "store_failed", "The store failed");
    this.#accepted.reject(error);
    this.#result.reject(error);
    this.#events.close(error);
    this.onSettled?.();
  }

  /** The log holds the answer as JSON; the caller's own schema makes of it what it will. */
  async #withOutput(result: TurnResult, json: unknown): Promise<TurnResult> {
    if (!this.outputSchema) return { ...result, output: json };
    const validation = await validate(this.outputSchema, json, { ms: this.#schemaTimeoutMs });
    if (validation.problem === undefined) return { ...result, output: validation.value };
    return { ...result, error: invalidOutput(validation.problem) };
  }
}
