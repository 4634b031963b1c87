import type { Cancellation } from "./cancellation.js";
import { type Deadline, withDeadline } from "./deadline.js";

export { TimedOut } from "./deadline.js";

/** @deprecated Use `withDeadline`. */
export abstract class Attempt<Value, Result> {
  readonly #limits: { signal: AbortSignal; ms: number };
  #deadline!: Deadline;

  constructor({ signal }: Cancellation, ms: number) {
    this.#limits = { signal, ms };
  }

  protected abstract work(): Value | PromiseLike<Value>;
  protected abstract onValue(value: Value): Result | Promise<Result>;
  protected abstract onError(thrown: unknown): Result;

  get signal(): AbortSignal {
    return this.#deadline.signal;
  }

  get isOver(): boolean {
    return this.#deadline.isOver;
  }

  touch(): void {
    this.#deadline.touch();
  }

  run(): Promise<Result> {
    return withDeadline((deadline) => {
      this.#deadline = deadline;
      return this.work();
    }, this.#limits).then(
      (value) => this.onValue(value),
      (thrown) => this.onError(thrown),
    );
  }
}
