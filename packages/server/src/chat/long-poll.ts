import type { Context } from "hono";
import type { Env } from "../api/access.js";
import type { Streams } from "../events/streams.js";
import { isChange } from "./changes.js";

/** Proxies give up on a request after 30 seconds or more. */
const MAX_WAIT_MS = 15_000;

/** Reads until there is something to give, again after each change to the chat. Null if that takes too long. */
export async function longPoll<Value>(
  c: Context<Env>,
  streams: Streams,
  chatId: string,
  read: () => Promise<Value | null>,
): Promise<Value | null> {
  let deadline = performance.now() + MAX_WAIT_MS;
  let wake = (): void => {};
  const stop = (): void => {
    deadline = 0;
    wake();
  };
  const leave = streams.listen(c, chatId, { hear: (event) => isChange(event) && wake(), drain: stop, stop });
  // Nothing announces a queued message, a deletion, or the turns of another process outside a cluster.
  const timer = setInterval(() => wake(), Math.min(c.var.access.settings.limits.pollMs, MAX_WAIT_MS));
  try {
    while (performance.now() < deadline) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const value = await read();
      if (value !== null) return value;
      await woken;
    }
    return null;
  } finally {
    clearInterval(timer);
    leave();
  }
}
