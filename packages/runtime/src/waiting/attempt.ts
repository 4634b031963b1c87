import { type Cancellable, type Cancellation, Cancelled } from "./cancellation.js";

/** What an attempt fails with at its deadline. */
export class TimedOut extends Error {
  override readonly name = "TimeoutError";

  constructor(timeoutMs: number) {
    super(`timed out after ${timeoutMs} ms`);
  }
}

/** The longest delay that `setTimeout` takes. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

// Most attempts settle within one pass of the event loop, and so never need a timer of their own.
const unarmed: { readonly isOver: boolean; arm(): void }[] = [];
let isArmingScheduled = false;

function armSurvivors(): void {
  isArmingScheduled = false;
  for (const attempt of unarmed.splice(0)) if (!attempt.isOver) attempt.arm();
}

/**
 * One call into foreign code: a hook, tool, schema or provider. It is not waited for past its deadline or a
 * cancellation. Exactly one of `onValue` and `onError` is called, at the moment that it ends.
 */
export abstract class Attempt<Value, Result> implements Cancellable {
  /** True once it has settled, expired or been cancelled. Whatever it does after that is ignored. */
  isOver = false;
  readonly #cancellation: Cancellation;
  readonly #timeoutMs: number;
  #timer: NodeJS.Timeout | undefined;
  #controller: AbortController | undefined;
  #abortReason: Error | undefined;
  #resolve: ((result: Result | Promise<Result>) => void) | undefined;

  constructor(cancellation: Cancellation, timeoutMs: number) {
    this.#cancellation = cancellation;
    this.#timeoutMs = timeoutMs;
  }

  protected abstract work(): Value | PromiseLike<Value>;
  protected abstract onValue(value: Value): Result | Promise<Result>;
  /** Gets `Cancelled` for whatever goes wrong after a cancellation. */
  protected abstract onError(thrown: unknown): Result;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#abortReason) this.#controller.abort(this.#abortReason);
    return this.#controller.signal;
  }

  /** Gives the result, without a promise if the work made none. */
  run(): Result | Promise<Result> {
    if (this.#cancellation.isCancelled) return this.onError(new Cancelled());
    this.#cancellation.add(this);
    let value: Value | PromiseLike<Value>;
    try {
      value = this.work();
      if (isThenable(value)) return this.#wait(value);
    } catch (thrown) {
      this.#end();
      return this.onError(this.#abortReason ?? thrown);
    }
    this.#end();
    return this.onValue(value);
  }

  /** Starts the deadline again. */
  touch(): void {
    this.#timer?.refresh();
  }

  cancel(): void {
    this.#abort(new Cancelled());
  }

  arm(): void {
    this.#timer = setTimeout(() => this.#abort(new TimedOut(this.#timeoutMs)), this.#timeoutMs);
  }

  #wait(work: PromiseLike<Value>): Promise<Result> {
    const settled = new Promise<Result>((resolve) => {
      this.#resolve = resolve;
    });
    Promise.resolve(work).then(
      (value) => this.#settle(true, value),
      (thrown) => this.#settle(false, thrown),
    );
    if (this.#abortReason) this.#settle(false, this.#abortReason);
    else unarmed.push(this);
    if (!isArmingScheduled) setImmediate(armSurvivors);
    isArmingScheduled = true;
    return settled;
  }

  #settle(isValue: boolean, outcome: unknown): void {
    const resolve = this.#resolve;
    if (!resolve) return;
    this.#resolve = undefined;
    this.#end();
    try {
      resolve(isValue ? this.onValue(outcome as Value) : this.onError(outcome));
    } catch (thrown) {
      resolve(Promise.reject(thrown));
    }
  }

  #abort(reason: Error): void {
    if (this.isOver) return;
    this.#end();
    this.#abortReason = reason;
    this.#settle(false, reason);
    this.#controller?.abort(reason);
  }

  #end(): void {
    this.isOver = true;
    this.#cancellation.remove(this);
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = undefined;
    while (unarmed.length > 0 && unarmed[unarmed.length - 1]?.isOver) unarmed.pop();
  }
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | null | undefined)?.then === "function";
}
