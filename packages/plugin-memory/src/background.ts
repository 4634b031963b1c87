import { setMaxListeners } from "node:events";
import type { PluginLogger } from "@vellumai/plugin-api";

/** Work that no turn waits for, and that loses nothing if it fails or is cut short. */
export class Background {
  readonly #stop = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  readonly logger: PluginLogger;
  readonly signal: AbortSignal = this.#stop.signal;

  constructor(logger: PluginLogger) {
    this.logger = logger;
    setMaxListeners(0, this.signal);
  }

  /** Never rejects. */
  async run(what: string, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    if (this.signal.aborted) return;
    const task = work(this.signal)
      .catch((error) => this.warn(what, error))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
    await task;
  }

  /** Gives up on `work` at closing or when the time is up, even if `work` ignores its signal. */
  async within<Result>(ms: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    const limit = new AbortController();
    const stop = (): void => limit.abort(new DOMException("It took too long.", "TimeoutError"));
    const timer = setTimeout(stop, ms);
    this.signal.addEventListener("abort", stop);
    try {
      return await new Promise<Result>((resolve, reject) => {
        limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
        work(limit.signal).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener("abort", stop);
    }
  }

  /** Leaves out the error's message, since an embedder's may quote the text. */
  warn(what: string, error: unknown): void {
    if (this.signal.aborted) return;
    const { name, code, statusCode } = Object(error);
    this.logger.warn(
      { error: name, code, statusCode },
      `Memory could not ${what}, and will try again later.`,
    );
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#running);
  }
}
