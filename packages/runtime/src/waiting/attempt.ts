import { type Cancellable, type Cancellation, Cancelled } from "./cancellation.js";

/** What an attempt throws at its deadline. */
export class TimedOut extends Error {
  override readonly name = "TimeoutError";

  constructor(timeoutMs: number) {
    super(`timed out after ${timeoutMs} ms`);
  }
}

/** The longest delay that `setTimeout` takes. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

// Most attempts settle within one pass of the event loop, and so never need a timer of their own.
const unarmed = new Set<Attempt>();
let isArmingScheduled = false;

function armSurvivors(): void {
  isArmingScheduled = false;
  for (const attempt of unarmed) attempt.arm();
  unarmed.clear();
}

/** One call into foreign code (a hook, tool or provider), which is never waited for past its welcome. */
export class Attempt implements Cancellable {
  /** True once it has settled, expired or been cancelled. Whatever it does after that is ignored. */
  isOver = false;
  readonly #cancellation: Cancellation;
  readonly #timeoutMs: number;
  #timer: NodeJS.Timeout | undefined;
  #controller: AbortController | undefined;
  #abortReason: Error | undefined;
  #reject: ((reason: unknown) => void) | undefined;

  constructor(cancellation: Cancellation, timeoutMs: number) {
    this.#cancellation = cancellation;
    this.#timeoutMs = timeoutMs;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#abortReason) this.#controller.abort(this.#abortReason);
    return this.#controller.signal;
  }

  /**
   * Calls `work`, then exactly one of the callbacks, at the moment that it settles or is given up on.
   * Gives that callback's result, without a promise if the work made none.
   */
  run<T, Result>(
    work: () => T | PromiseLike<T>,
    onValue: (value: T) => Result,
    onError: (thrown: unknown) => Result,
  ): Result | Promise<Result> {
    if (this.#cancellation.isCancelled) return onError(new Cancelled());
    this.#cancellation.add(this);
    let result: T | PromiseLike<T>;
    try {
      result = work();
      if (isThenable(result)) return this.#wait(result, onValue, onError);
    } catch (thrown) {
      this.#end();
      return onError(this.#abortReason ?? thrown);
    }
    this.#end();
    return onValue(result);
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

  #wait<T, Result>(
    work: PromiseLike<T>,
    onValue: (value: T) => Result,
    onError: (thrown: unknown) => Result,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      const settle = <Input>(callback: (input: Input) => Result, input: Input): void => {
        if (!this.#reject) return;
        this.#end();
        this.#reject = undefined;
        try {
          resolve(callback(input));
        } catch (thrown) {
          reject(thrown);
        }
      };
      this.#reject = (thrown) => settle(onError, thrown);
      Promise.resolve(work).then((value) => settle(onValue, value), this.#reject);
      if (this.#abortReason) return this.#reject(this.#abortReason);
      unarmed.add(this);
      if (!isArmingScheduled) setImmediate(armSurvivors);
      isArmingScheduled = true;
    });
  }

  #abort(reason: Error): void {
    this.#end();
    this.#abortReason = reason;
    this.#reject?.(reason);
    this.#controller?.abort(reason);
  }

  #end(): void {
    this.isOver = true;
    this.#cancellation.remove(this);
    if (this.#timer) clearTimeout(this.#timer);
    else if (this.#reject) unarmed.delete(this);
    this.#timer = undefined;
  }
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | null | undefined)?.then === "function";
}
