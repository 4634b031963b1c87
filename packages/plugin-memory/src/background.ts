import type { PluginLogger } from "@vellumai/plugin-api";

/** Work that no turn waits for, and that loses nothing if it fails or is cut short. */
export class Background {
  readonly #stop = new AbortController();
  readonly #running = new Set<Promise<void>>();
  readonly logger: PluginLogger;
  readonly signal: AbortSignal = this.#stop.signal;

  constructor(logger: PluginLogger) {
    this.logger = logger;
  }

  run(what: string, work: (signal: AbortSignal) => Promise<void>): void {
    if (this.signal.aborted) return;
    const task = work(this.signal)
      .catch((error) => this.warn(what, error))
      .finally(() => this.#running.delete(task));
    this.#running.add(task);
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
