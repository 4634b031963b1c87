import type { Cancellation } from "./cancellation.js";

/** Resolves after `ms`, or as soon as it is cancelled. */
export function pause(ms: number, cancellation: Cancellation): Promise<void> {
  return new Promise((resolve) => {
    const waiter = {
      cancel(): void {
        clearTimeout(timer);
        cancellation.remove(waiter);
        resolve();
      },
    };
    const timer = setTimeout(waiter.cancel, ms);
    cancellation.add(waiter);
  });
}
