import { EventEmitter } from "node:events";
import type { Context } from "hono";
import type { Env } from "../api/access.js";
import { tooManyStreams } from "../api/refusals.js";
import type { Settings } from "../options.js";
import { isChange } from "./changes.js";

/** Proxies give up on a request after 30 seconds or more. */
const MAX_WAIT_MS = 15_000;

/** The requests that wait for a chat to change. They share one subscription. */
export class LongPolls {
  readonly #limits: Settings["limits"];
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #openByUser = new Map<string | undefined, number>();
  readonly #unsubscribe: () => void;
  #isDraining = false;

  constructor({ runtime, limits }: Settings) {
    this.#limits = limits;
    this.#unsubscribe = runtime.subscribe((event) => {
      if (isChange(event)) this.#changes.emit(`chat ${event.conversationId}`);
    });
  }

  drain(): void {
    this.#isDraining = true;
    this.#unsubscribe();
    for (const name of this.#changes.eventNames()) this.#changes.emit(name);
  }

  /** Reads until there is something to give, again after each change. Null if that takes too long. */
  async wait<Value>(
    c: Context<Env>,
    chatId: string,
    read: () => Promise<Value | null>,
  ): Promise<Value | null> {
    const { pollMs, maxStreamsPerUser } = this.#limits;
    const { userId, isOperator } = c.var.caller;
    if (!isOperator && (this.#openByUser.get(userId) ?? 0) >= maxStreamsPerUser) {
      throw tooManyStreams(maxStreamsPerUser);
    }
    const deadline = performance.now() + MAX_WAIT_MS;
    let wake = (): void => {};
    const onChange = (): void => wake();
    // Nothing announces a queued message, a deletion, or the turns of another process outside a cluster.
    const timer = setInterval(onChange, Math.min(pollMs, MAX_WAIT_MS));
    const { signal } = c.req.raw;
    signal.addEventListener("abort", onChange);
    this.#changes.on(`chat ${chatId}`, onChange);
    this.#count(userId, 1);
    try {
      while (!signal.aborted && !this.#isDraining && performance.now() < deadline) {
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
      this.#changes.off(`chat ${chatId}`, onChange);
      this.#count(userId, -1);
    }
  }

  #count(user: string | undefined, change: number): void {
    const open = (this.#openByUser.get(user) ?? 0) + change;
    if (open > 0) this.#openByUser.set(user, open);
    else this.#openByUser.delete(user);
  }
}
