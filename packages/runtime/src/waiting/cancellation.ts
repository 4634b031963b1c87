import { AgentError } from "../errors/errors.js";

export interface Cancellable {
  cancel(): void;
}

/** What a cancelled wait throws. */
export class Cancelled extends AgentError {
  constructor() {
    super("cancelled", "The work was cancelled.");
  }
}

/** An `AbortController` costs microseconds, so one is made only when foreign code asks for a signal. */
export class Cancellation implements Cancellable {
  isCancelled = false;
  /** Few, and mostly removed in reverse order, for which an array beats a set. */
  readonly #dependents: Cancellable[] = [];

  cancel(): void {
    if (this.isCancelled) return;
    this.isCancelled = true;
    for (const dependent of this.#dependents.splice(0)) dependent.cancel();
  }

  throwIfCancelled(): void {
    if (this.isCancelled) throw new Cancelled();
  }

  /** Cancels the dependent with this, or now if this is already cancelled. */
  add(dependent: Cancellable): void {
    if (this.isCancelled) dependent.cancel();
    else this.#dependents.push(dependent);
  }

  remove(dependent: Cancellable): void {
    const dependents = this.#dependents;
    if (dependents[dependents.length - 1] === dependent) dependents.pop();
    else if (dependents.includes(dependent)) dependents.splice(dependents.indexOf(dependent), 1);
  }
}

/** Cancels the target when the signal aborts, until the returned function is called. */
export function onAbort(signal: AbortSignal | undefined, target: Cancellable): () => void {
  const cancel = (): void => target.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel, { once: true });
  return () => signal?.removeEventListener("abort", cancel);
}
