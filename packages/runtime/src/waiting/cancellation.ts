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

export function unlessCancelled(thrown: unknown): void {
  if (!(thrown instanceof Cancelled)) throw thrown;
}

/** Calls `react` when the signal aborts, or now if it has, unless the returned function is called first. */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal || signal.aborted) {
    if (signal) react();
    return () => {};
  }
  // A batch of tools is many honest listeners, and Node warns of a leak at eleven.
  setMaxListeners(0, signal);
  signal.addEventListener("abort", react, { once: true });
  return () => signal.removeEventListener("abort", react);
}

/** Gives `work` a signal that aborts with any of these. Unlike `AbortSignal.any`, it leaves nothing on them. */
export async function withAnySignal<T>(
  signals: readonly (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const any = new AbortController();
  const unlinks = signals.map((signal) => onAbort(signal, () => any.abort()));
  try {
    return await work(any.signal);
  } finally {
    for (const unlink of unlinks) unlink();
  }
}

/** Resolves after `ms`, or as soon as the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      unlisten();
      resolve();
    }, ms);
    const unlisten = onAbort(signal, () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
