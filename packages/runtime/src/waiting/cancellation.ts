import { setMaxListeners } from "node:events";
import { AgentError } from "../errors/errors.js";

/** What a cancelled wait throws. */
export class Cancelled extends AgentError {
  constructor() {
    super("cancelled", "The work was cancelled.");
  }
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Cancelled();
}

/** Calls `react` when the signal aborts, or now if it has, unless the returned function is called first. */
export function onAbort(signal: AbortSignal | undefined, target: (() => void) | Cancellable): () => void {
  const react = typeof target === "function" ? () => target() : () => target.cancel();
  if (!signal || signal.aborted) {
    if (signal) react();
    return () => {};
  }
  // A batch of tools is many honest listeners, and Node warns of a leak at eleven.
  setMaxListeners(0, signal);
  signal.addEventListener("abort", react, { once: true });
  return () => signal.removeEventListener("abort", react);
}

export interface Cancellable {
  cancel(): void;
}

/** @deprecated Use an `AbortController`. */
export class Cancellation extends AbortController implements Cancellable {
  readonly #links = new Map<Cancellable, () => void>();

  get isCancelled(): boolean {
    return this.signal.aborted;
  }

  cancel(): void {
    this.abort();
  }

  throwIfCancelled(): void {
    throwIfCancelled(this.signal);
  }

  add(dependent: Cancellable): void {
    this.#links.set(dependent, onAbort(this.signal, dependent));
  }

  remove(dependent: Cancellable): void {
    this.#links.get(dependent)?.();
    this.#links.delete(dependent);
  }
}
