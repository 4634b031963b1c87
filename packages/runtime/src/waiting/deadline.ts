import { Cancelled, onAbort } from "./cancellation.js";

/** The longest delay that `setTimeout` takes. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export class TimedOut extends Error {
  override readonly name = "TimeoutError";

  constructor(ms: number) {
    super(`timed out after ${ms} ms`);
  }
}

/** What work knows of the wait for it. */
export interface Deadline {
  /** Aborts when the work is given up on. */
  readonly signal: AbortSignal;
  /** True once the work has settled or been given up on. Ignore whatever it does after that. */
  readonly isOver: boolean;
  /** Starts the time again. */
  touch(): void;
  /** Gives back time that the work spent waiting through no fault of its own. */
  extend(ms: number): void;
  /** How much has been given back. */
  readonly extendedMs: number;
}

class Wait implements Deadline {
  isOver = false;
  extendedMs = 0;
  around: ((abort: () => void) => void) | undefined;
  timer: NodeJS.Timeout | undefined;
  // Node makes a controller's signal when it is first read, which most hooks never do.
  readonly controller = new AbortController();

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  touch(): void {
    if (!this.isOver) this.timer?.refresh();
  }

  extend(ms: number): void {
    this.extendedMs += ms;
  }
}

/** Set only while `work` is on the stack. */
let entered: Wait | undefined;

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
  work: (deadline: Deadline) => T | PromiseLike<T>,
  { signal, ms }: { readonly signal?: AbortSignal; readonly ms: number },
): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw new Cancelled();
    const wait = new Wait();
    let unlisten: (() => void) | undefined;
    const end = <Outcome>(settle: (outcome: Outcome) => void, outcome: Outcome): void => {
      wait.isOver = true;
      clearTimeout(wait.timer);
      unlisten?.();
      settle(outcome);
    };
    const fail = (thrown: unknown): void => end(reject, signal?.aborted ? new Cancelled() : thrown);
    const giveUp = (reason: Error): void => {
      end(reject, reason);
      const abort = (): void => wait.controller.abort(reason);
      if (wait.around) wait.around(abort);
      else abort();
    };
    const expire = (spentMs: number): void => {
      const { extendedMs } = wait;
      if (extendedMs > spentMs) wait.timer = setTimeout(expire, extendedMs - spentMs, extendedMs);
      else giveUp(new TimedOut(ms));
    };

    const outer = entered;
    entered = wait;
    try {
      const result = work(wait);
      if (!isThenable(result)) return end(resolve, result);
      Promise.resolve(result).then((value) => end(resolve, value), fail);
      // Most async hooks never wait, and are over before they need a timer or a listener.
      Promise.resolve().then(() => {
        if (wait.isOver) return;
        wait.timer = setTimeout(expire, ms, 0);
        unlisten = onAbort(signal, () => giveUp(new Cancelled()));
      });
    } catch (thrown) {
      fail(thrown);
    } finally {
      entered = outer;
    }
  });
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | null | undefined)?.then === "function";
}
