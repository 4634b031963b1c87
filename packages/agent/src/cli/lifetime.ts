import { constants } from "node:os";
import { Status, statusOf } from "./status.js";
import { reportError, warn } from "./terminal/output.js";

/** A terminal and npm both deliver one Ctrl-C, so signals this close together count as one. */
const ECHO_MS = 1000;

/** One run of the command: what stops it early, and what has to happen before the process ends. */
export class Lifetime {
  readonly #controller = new AbortController();
  readonly #cleanups: (() => unknown)[] = [];
  #stop: { status: number; at: number } | undefined;
  #isFaulty = false;

  /** Aborts on a signal, on a closed output and on an uncaught exception. */
  readonly signal: AbortSignal = this.#controller.signal;
  /** Resolves at the same moment, to the exit status that the cause calls for. */
  readonly stopped: Promise<number> = new Promise((resolve) => {
    this.signal.addEventListener("abort", () => resolve(this.#stop?.status ?? Status.failed));
  });

  constructor() {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(name, () => {
        const status = 128 + constants.signals[name];
        if (this.#stop && performance.now() - this.#stop.at > ECHO_MS) process.exit(status);
        this.#abort(status);
      });
    }
    process.stderr.on("error", () => {});
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") this.#abort(128 + constants.signals.SIGPIPE);
      else this.#fail(error);
    });
    process.on("uncaughtException", (error) => this.#fail(error));
    process.on("unhandledRejection", (reason) => warn(`A promise was rejected and not handled: ${reason}`));
  }

  /** Runs `cleanup` before the process ends, and before those that were deferred earlier. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup);
  }

  /** Gives a function that runs, early, the cleanups deferred from now on. */
  mark(): () => Promise<void> {
    const count = this.#cleanups.length;
    return async () => {
      while (this.#cleanups.length > count) await this.#cleanups.shift()?.();
    };
  }

  /** For work that takes no signal and is safe to abandon. */
  unlessStopped<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.stopped.then(() => Promise.reject(this.signal.reason))]);
  }

  /** Runs the command, cleans up and ends the process, whatever timers or sockets plugins left open. */
  async run(command: () => Promise<number>): Promise<never> {
    const report = (error: unknown): number => {
      reportError(error);
      return statusOf(error);
    };
    let status = await command().catch((error) => (this.signal.aborted ? this.stopped : report(error)));
    for (const cleanup of this.#cleanups) {
      try {
        await cleanup();
      } catch (error) {
        const failure = report(error);
        status ||= failure;
      }
    }
    const flush = (stream: NodeJS.WriteStream): Promise<Error | null | undefined> =>
      new Promise((done) => stream.write("", done));
    const [lost] = await Promise.all([flush(process.stdout), flush(process.stderr)]);
    process.exit(status || (lost || this.#isFaulty ? await this.stopped : Status.ok));
  }

  #fail(error: unknown): void {
    if (!this.#isFaulty) reportError(error);
    this.#isFaulty = true;
    this.#abort(Status.failed);
  }

  #abort(status: number): void {
    this.#stop ??= { status, at: performance.now() };
    this.#controller.abort();
  }
}
