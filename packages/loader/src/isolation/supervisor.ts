import { AsyncResource } from "node:async_hooks";
import type { Host } from "@vellumai/plugin-api";
import type { FaultReporter } from "@vellumai/runtime/stand-in";
import { describeError } from "../problems.js";
import { TICK_MS } from "./block-watch.js";
import type { ProcessOptions } from "./child-process.js";
import { type Client, Connection, type Invocation, ProcessEnded } from "./connection.js";
import { invocationOf } from "./invocation.js";
import type { Address, Owner } from "./protocol.js";

/** For the import, and for an `init` that runs again. */
const START_MS = 30_000;
/** A process that ends by itself is replaced after a wait, which doubles until one lives as long as the last. */
const BACKOFF_MS = { first: 100, last: 30_000 };

export interface Launch extends ProcessOptions {
  readonly name: string;
  /** What the child is to import. */
  readonly recipe: unknown;
}

/** Keeps one plugin running for one runtime: replaces its process, and gives the blameless another go. */
export class Supervisor implements Client {
  initContext: { readonly host?: Host } | undefined;
  readonly #launch: Launch;
  readonly #stubOfLoad: (name: string) => (...args: unknown[]) => unknown;
  #connection: Connection | undefined;
  #starting: Promise<unknown> | undefined;
  #isReady = false;
  #isStopped = false;
  /** Set once `init` has succeeded. */
  #init: Invocation | undefined;
  #report: FaultReporter | undefined;
  #earlyFaults: Parameters<FaultReporter>[] = [];
  #addedTools = new Set<string>();
  #suspects: Promise<unknown> = Promise.resolve();
  #backoffMs = BACKOFF_MS.first;

  constructor(launch: Launch, stubOfLoad: (name: string) => (...args: unknown[]) => unknown) {
    this.#launch = launch;
    this.#stubOfLoad = stubOfLoad;
  }

  /** Starts a process unless there is one, and gives what it imported. */
  start(): Promise<unknown> {
    this.#starting ??= this.#start();
    return this.#starting;
  }

  async init(invocation: Invocation, report: FaultReporter | undefined): Promise<unknown> {
    this.initContext = invocation.args[0] as { host?: Host };
    this.#report = report;
    for (const fault of this.#earlyFaults.splice(0)) report?.(...fault);
    const result = await this.call(invocation);
    this.#init = invocation;
    return result;
  }

  /** A plugin whose process has just ended has nothing to shut down. */
  async shutdown(invocation: Invocation): Promise<void> {
    this.#isStopped = true;
    try {
      if (this.#isReady) await this.#connection?.call(invocation);
    } finally {
      await this.stop();
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#connection?.stop();
  }

  async call(invocation: Invocation, isSuspect = false): Promise<unknown> {
    if (!this.#isReady) await unhurried(invocation, this.start());
    const connection = this.#connection as Connection;
    try {
      return await connection.call(invocation);
    } catch (thrown) {
      if (!(thrown instanceof ProcessEnded) || thrown.role === "culprit" || this.#isStopped) throw thrown;
      if (thrown.hadStarted && invocation.address.name?.endsWith(".execute")) throw thrown;
      await connection.ended;
      if (thrown.role === "bystander") return this.call(invocation, isSuspect);
      if (isSuspect) throw thrown;
      // Suspects go one at a time, so that the guilty one cannot take the rest with it again.
      const turn = unhurried(invocation, this.#suspects).then(() => this.call(invocation, true));
      this.#suspects = turn.catch(() => {});
      return turn;
    }
  }

  stub({ id, name }: Address, connection: Connection): (...args: unknown[]) => unknown {
    if (name?.startsWith("load.")) return this.#stubOfLoad(name);
    return async (...args) => {
      // A function with no name, such as a listener, ends with its process.
      if (name) return this.call(invocationOf({ id, name }, args));
      return connection.call(invocationOf({ id }, args)).catch((thrown) => {
        if (!(thrown instanceof ProcessEnded)) throw thrown;
      });
    };
  }

  onFault(...fault: Parameters<FaultReporter>): void {
    if (this.#report) this.#report(...fault);
    else if (this.#earlyFaults.length < 10) this.#earlyFaults.push(fault);
  }

  async #start(): Promise<unknown> {
    // Failing before `start` has stored this promise would leave it there for good.
    await Promise.resolve();
    const { name, recipe } = this.#launch;
    let connection: Connection | undefined;
    try {
      if (this.#isStopped) throw new Error("The plugin has shut down.");
      connection = new Connection(name, this.#launch, this);
      this.#connection = connection;
      const bornAt = performance.now();
      const { ended } = connection;
      const bounded = { scope: new AsyncResource("plugin"), deadline: startDeadline() };
      const imported = await connection.call({
        address: { name: "load" },
        args: [recipe],
        entrant: {},
        ...bounded,
      });
      if (this.#init) await this.#initAgain(connection, this.#init);
      ended.then(({ reason, culprit }) =>
        this.#replace(reason, culprit?.entrant, performance.now() - bornAt),
      );
      this.#isReady = true;
      return imported;
    } catch (thrown) {
      await connection?.stop();
      this.#starting = undefined;
      throw thrown;
    }
  }

  async #initAgain(connection: Connection, init: Invocation): Promise<void> {
    await connection.call({ ...init, deadline: startDeadline() });
    for (const name of this.#addedTools) {
      if (!connection.addedTools.has(name)) this.initContext?.host?.tools.remove(name);
    }
  }

  #replace(reason: string, culprit: Owner["entrant"] | undefined, livedMs: number): void {
    this.#isReady = false;
    this.#starting = undefined;
    if (this.#isStopped || !this.#init) return;
    this.#addedTools = this.#connection?.addedTools ?? new Set();
    this.onFault(culprit ?? {}, "process_ended", `Its process ${reason}.`);
    if (livedMs > BACKOFF_MS.last) this.#backoffMs = BACKOFF_MS.first;
    this.#restartAfter(culprit?.hook || culprit?.tool ? 0 : this.#nextBackoff());
  }

  /** A call does not wait for this: it starts the process itself. */
  #restartAfter(ms: number): void {
    const retry = (thrown: unknown): void => {
      if (this.#isStopped) return;
      this.onFault({ hook: "init" }, "process_ended", `It did not start again: ${describeError(thrown)}`);
      this.#restartAfter(this.#nextBackoff());
    };
    setTimeout(() => this.start().catch(retry), ms).unref();
  }

  #nextBackoff(): number {
    const ms = this.#backoffMs;
    this.#backoffMs = Math.min(2 * ms, BACKOFF_MS.last);
    return ms;
  }
}

function startDeadline(): Invocation["deadline"] {
  const controller = new AbortController();
  const expire = (): void => controller.abort(new Error(`Starting it took over ${START_MS / 1000} seconds.`));
  setTimeout(expire, START_MS).unref();
  return { signal: controller.signal, extend() {} };
}

/** Waits for something that is not the call's doing, and gives it the time back. */
async function unhurried({ deadline }: Invocation, wait: Promise<unknown>): Promise<void> {
  let since = performance.now();
  const giveBack = (): void => {
    deadline?.extend(performance.now() - since);
    since = performance.now();
  };
  const timer = setInterval(giveBack, TICK_MS);
  await wait.finally(() => clearInterval(timer));
  giveBack();
}
