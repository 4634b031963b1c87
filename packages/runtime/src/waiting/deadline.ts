import { Cancelled, onAbort, throwIfCancelled } from "./cancellation.js";

export class TimedOut extends Error {
  override readonly name = "TimeoutError";

  constructor(ms: number) {
    super(`timed out after ${ms} ms`);
  }
}

export interface WaitLimits {
  readonly signal?: AbortSignal;
  readonly ms: number;
}

/** What work knows of the wait for it. */
export type Deadline = Readonly<Pick<Wait<never>, "signal" | "isOver" | "touch" | "extend" | "extendedMs">>;

class Wait<T> {
  /** True once the work has settled or been given up on. Ignore whatever it does after that. */
  isOver = false;
  /** How much time has been given back. */
  extendedMs = 0;
  around: ((abort: () => void) => void) | undefined;
  readonly #limits: WaitLimits;
  readonly #resolve: (value: T) => void;
  readonly #reject: (thrown: unknown) => void;
  #controller: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #unlisten: (() => void) | undefined;

  constructor(limits: WaitLimits, resolve: (value: T) => void, reject: (thrown: unknown) => void) {
    this.#limits = limits;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  /** Aborts when the work is given up on. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  /** Starts the time again. */
  touch(): void {
    if (!this.isOver) this.#timer?.refresh();
  }

  /** Gives back time that the work spent waiting through no fault of its own. */
  extend(ms: number): void {
    this.extendedMs += ms;
  }

  /** Starts the clock, and listens for a cancellation. */
  watch(): void {
    if (this.isOver) return;
    this.#expireIn(this.#limits.ms);
    this.#unlisten = onAbort(this.#limits.signal, () => this.#giveUp(new Cancelled()));
  }

  succeed(value: T): void {
    this.#end();
    this.#resolve(value);
  }

  fail(thrown: unknown): void {
    this.#end();
    this.#reject(this.#limits.signal?.aborted ? new Cancelled() : thrown);
  }

  #expireIn(ms: number, alreadyExtendedMs = 0): void {
    this.#timer = setTimeout(() => {
      const owed = this.extendedMs - alreadyExtendedMs;
      if (owed > 0) this.#expireIn(owed, this.extendedMs);
      else this.#giveUp(new TimedOut(this.#limits.ms));
    }, ms);
  }

  #giveUp(reason: Error): void {
    this.fail(reason);
    this.#controller ??= new AbortController();
    const abort = (): void => this.#controller?.abort(reason);
    if (this.around) this.around(abort);
    else abort();
  }

  #end(): void {
    this.isOver = true;
    clearTimeout(this.#timer);
    this.#unlisten?.();
  }
}

const SETTLED = Promise.resolve();

/** Set only while `work` is on the stack. */
let entered: (Deadline & Pick<Wait<never>, "around">) | undefined;

/** For the loader: the deadline of the hook, tool or schema that is being entered, before its first `await`. */
export function currentDeadline(): Deadline | undefined {
  return entered;
}

/** Abort listeners run in the async context of whoever aborts. This lets the work being entered choose it. */
export function abortWithin(around: (abort: () => void) => void): void {
  if (entered) entered.around = around;
}

/**
 * Calls foreign code, such as a hook, tool, schema or provider, at once. Settles as the work does, unless
 * `ms` pass (`TimedOut`) or `signal` aborts (`Cancelled`) first. If it has aborted already, nothing is called.
 */
export function withDeadline<T>(
  work: (wait: Deadline) => T | PromiseLike<T>,
  limits: WaitLimits,
): Promise<T> {
  return new Promise((resolve, reject) => {
    throwIfCancelled(limits.signal);
    const wait = new Wait(limits, resolve, reject);
    const outer = entered;
    entered = wait;
    try {
      const result = work(wait);
      if (!isThenable(result)) return wait.succeed(result);
      Promise.resolve(result).then(
        (value) => wait.succeed(value),
        (thrown) => wait.fail(thrown),
      );
      // Most async hooks never wait, and are over before they need a timer or a listener.
      SETTLED.then(() => wait.watch());
    } catch (thrown) {
      wait.fail(thrown);
    } finally {
      entered = outer;
    }
  });
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | null | undefined)?.then === "function";
}
