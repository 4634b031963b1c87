import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "@vellumai/plugin-api";
import { type FaultReporter, reporterOf } from "@vellumai/runtime/stand-in";
import pLimit from "p-limit";
import type { ImportPlan } from "../parts.js";
import { describeError } from "../problems.js";
import type { Restrictions } from "../sandbox/restrictions.js";
import { Call, deadlineIn, type HookArgument, ProcessEnded, pauseDeadlines } from "./call.js";
import { Connection, type Interruption } from "./connection.js";
import { commandFor } from "./plugin-process.js";
import type { ProcessOptions } from "./process-options.js";
import type { Address } from "./protocol.js";
import type { Callable } from "./references.js";
import { RunStates } from "./run-states.js";
import { compileForChild } from "./shared-compiler.js";
import { PATIENCE_MS } from "./stuck-watch.js";

/** For the import, and for an `init` that runs again. */
const START_MS = 30_000;
/** A process that ends by itself is replaced after a wait, which doubles until one lives as long as the last. */
const BACKOFF_MS = { first: 100, last: 30_000 };
/** How long a temporary process outlives its calls, for the work that they did not wait for. */
const LINGER_MS = 1000;
/** How many temporary processes may run calls at once: so many for likely causes, and so many for the rest. */
const MAX_TEMPORARY = 4;
/** Halving finds one call among a million in fewer. */
const MAX_INTERRUPTIONS = 24;
const INIT = { name: "load.hook.init" };

export interface Launch extends ProcessOptions {
  readonly plan: ImportPlan;
  /** What its manifest says, or else the plugin itself. */
  critical?: boolean;
  readonly restrictions?: Restrictions;
}

/**
 * Keeps one plugin running for one runtime. When its process ends or sticks, a new one takes the new calls.
 * Those that were under way run again in temporary processes, in ever smaller groups, and only one that ends
 * a process of its own fails.
 */
export class Supervisor {
  /** Where code runs that no call set going. */
  readonly rootContext: AsyncResource = new AsyncResource("plugin");
  /** Ends each subscription that `init` made, in order. A later `init` takes them over, so no event is lost. */
  readonly subscriptions: ((() => void) | undefined)[] = [];
  readonly runStates: RunStates = new RunStates(this);
  /** It doubles whenever a call that was taken to be stuck proves only slow. */
  leastPatienceMs: number = PATIENCE_MS.least;
  /** What `init` was given, if it has been called. */
  init: HookArgument | undefined;
  readonly #connections = new Set<Connection>();
  /** Set while the main process takes calls. */
  #main: Connection | undefined;
  #previous: Connection | undefined;
  #starting: Promise<unknown> | undefined;
  #waiting: Call[] = [];
  #initContext: AsyncResource | undefined;
  #isStopped = false;
  #earlyFaults: Parameters<FaultReporter>[] = [];
  #backoffMs = BACKOFF_MS.first;
  readonly #slots = { likely: pLimit(MAX_TEMPORARY), others: pLimit(MAX_TEMPORARY) };

  constructor(
    readonly launch: Launch,
    private readonly toolStub: (address: Address) => Callable,
  ) {}

  /** Starts the main process unless there is one, and gives what it imported. */
  start(): Promise<unknown> {
    this.#starting ??= this.rootContext
      .runInAsyncScope(() => this.#startMain())
      .catch((thrown) => {
        this.#starting = undefined;
        throw thrown;
      });
    return this.#starting;
  }

  call(address: Address, args: readonly unknown[], hook?: HookArgument): Promise<unknown> {
    const call = new Call(address, args, hook);
    this.#submit(call);
    return call.result;
  }

  async runInit(hook: HookArgument): Promise<void> {
    const context = new AsyncResource("plugin");
    this.init = hook;
    for (const fault of this.#earlyFaults.splice(0)) this.report(...fault);
    await this.call(INIT, [], hook);
    this.#initContext = context;
  }

  /** A plugin whose process has just ended has nothing to shut down. */
  async shutdown(address: Address, hook: HookArgument): Promise<void> {
    this.#isStopped = true;
    try {
      await this.#main?.submit(new Call(address, [], hook));
    } finally {
      await this.stop();
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#connections].map((connection) => connection.stop()));
  }

  stub(address: Address, connection: Connection): Callable {
    const { name } = address;
    if (name?.startsWith("load.")) return this.toolStub({ ...address, id: undefined });
    if (name?.startsWith("added.")) return (...args) => this.call(address, args);
    // A listener. Only one from `init` has a name, and so outlives its process.
    return (...args) =>
      (name ? this.call(address, args) : connection.submit(new Call(address, args))).catch((thrown) => {
        if (!(thrown instanceof ProcessEnded)) throw thrown;
      });
  }

  report(...fault: Parameters<FaultReporter>): void {
    if (this.init) reporterOf(this.init.read("host"))?.(...fault);
    else if (this.#earlyFaults.length < 10) this.#earlyFaults.push(fault);
  }

  #submit(call: Call): void {
    if (this.#main) this.#main.submit(call);
    else if (this.#waiting.push(call) === 1) void this.#submitWaiting();
  }

  async #submitWaiting(): Promise<void> {
    const calls = this.#waiting;
    const resume = pauseDeadlines(calls);
    try {
      await this.start().finally(() => {
        resume();
        this.#waiting = [];
      });
      for (const call of calls) this.#submit(call);
    } catch (thrown) {
      for (const call of calls) call.reject(thrown);
    }
  }

  async #startMain(): Promise<unknown> {
    const previous = this.#previous;
    const startedAt = performance.now();
    const open = (): Promise<[Connection, unknown]> =>
      this.#open(false, (interruption) => this.#replaceMain(interruption, performance.now() - startedAt));
    const hadOthers = this.#connections.size > 0;
    const [connection, imported] = await open().catch(async (thrown) => {
      // A temporary process, or one that was left to its tools, may hold a port or a lock that `init` needs.
      if (!hadOthers && this.#connections.size === 0) throw thrown;
      await Promise.all([...this.#connections].map(({ ended }) => ended));
      return open();
    });
    for (const name of previous?.requests.addedTools ?? []) {
      if (!connection.requests.addedTools.has(name))
        (this.init?.read("host") as Host | undefined)?.tools.remove(name);
    }
    this.#main = connection;
    this.#previous = connection;
    return imported;
  }

  /** Starts a process, imports the plugin and, if the plugin is running, repeats its `init`. */
  async #open(
    isTemporary: boolean,
    onInterrupted: (of: Interruption) => void,
  ): Promise<[Connection, unknown]> {
    const command = await commandFor(this.launch.plan.name, this.launch);
    if (this.#isStopped) {
      command.close?.();
      throw new ProcessEnded("has shut down");
    }
    let isOpen = false;
    const interrupted = this.rootContext.bind((of: Interruption) => isOpen && onInterrupted(of));
    const connection = new Connection(this, command, isTemporary, interrupted);
    this.#connections.add(connection);
    connection.ended.then(() => this.#connections.delete(connection));
    const submit = (call: Call): Promise<unknown> =>
      connection.submit(Object.assign(call, { deadline: deadlineIn(START_MS) }));
    const { plan, wrap } = this.launch;
    try {
      // A confined plugin's source is not parsed out here.
      const imported = await submit(new Call({ name: "import" }, wrap ? [plan] : [plan, compileForChild]));
      await this.#initContext?.runInAsyncScope(() => submit(new Call(INIT, [], this.init)));
      isOpen = true;
      return [connection, imported];
    } catch (thrown) {
      await connection.stop();
      throw thrown;
    }
  }

  #replaceMain(interruption: Interruption, livedMs: number): void {
    const { reason, running } = interruption;
    this.#main = undefined;
    this.#starting = undefined;
    this.#runAgain(interruption);
    if (this.#isStopped || !this.#initContext) return;
    // No conversation is named, since none is known to be the cause.
    const { hook, tool } = running?.callee ?? {};
    this.report({ ...(hook && { hook }), ...(tool && { tool }) }, "process_ended", `Its process ${reason}.`);
    if (livedMs > BACKOFF_MS.last)
      [this.#backoffMs, this.leastPatienceMs] = [BACKOFF_MS.first, PATIENCE_MS.least];
    this.#restartAfter(running ? 0 : this.#nextBackoff());
  }

  /** The call that ran last goes alone, since that usually spares the others a third attempt. */
  #runAgain({ reason, calls, running }: Interruption): void {
    const others: Call[] = [];
    for (const [call, hasStarted] of calls) {
      if (hasStarted || !running || !call.address.runsOnce) call.interruptions++;
      if (this.#isStopped || call.interruptions > MAX_INTERRUPTIONS) call.reject(new ProcessEnded(reason));
      else if (!hasStarted && (call.address.runsOnce || call.interruptions < 3)) this.#submit(call);
      else if (call === running) void this.#runApart([call], "likely");
      else others.push(call);
    }
    // Dealt in turn, since faulty calls often come in a row. A run's calls share its state, so they part last.
    const runs = [...new Set(others.map((call) => call.scope ?? call))];
    const placeOf = (call: Call, at: number): number =>
      runs.length > 1 ? runs.indexOf(call.scope ?? call) : at;
    const halves = [0, 1].map((half) => others.filter((call, at) => placeOf(call, at) % 2 === half));
    for (const half of halves) if (half.length > 0) void this.#runApart(half, "others");
  }

  async #runApart(calls: Call[], kind: "likely" | "others"): Promise<void> {
    const resume = pauseDeadlines(calls);
    const onInterrupted = (interruption: Interruption): void => {
      if (calls.length > 1) this.#runAgain(interruption);
      else for (const call of interruption.calls.keys()) call.reject(new ProcessEnded(interruption.reason));
    };
    const run = async (): Promise<void> => {
      // The main process goes first, so that it gets whatever only one process can hold.
      await this.start();
      const [connection] = await this.#open(true, onInterrupted);
      resume();
      // It may well spin, and should then take little time from the others.
      if (kind === "likely") connection.child.send({ type: "lower-priority" });
      for (const call of calls) connection.submit(call);
      const done = connection.idle().then(() => void setTimeout(() => connection.stop(), LINGER_MS).unref());
      // Bystanders that are merely slow do not keep the next ones waiting.
      await (kind === "likely" ? done : Promise.race([done, sleep(LINGER_MS, undefined, { ref: false })]));
    };
    await this.#slots[kind](() => this.rootContext.runInAsyncScope(run)).catch(() => {
      // The plugin cannot run twice at once. A call that keeps running last as the main process ends runs out of tries.
      resume();
      for (const call of calls) {
        if (kind === "likely") call.interruptions += MAX_INTERRUPTIONS / 2;
        this.#submit(call);
      }
    });
  }

  /** A call does not wait for this: it starts the process itself. */
  #restartAfter(ms: number): void {
    const retry = (thrown: unknown): void => {
      if (this.#isStopped) return;
      this.report({ hook: "init" }, "process_ended", `It did not start again: ${describeError(thrown)}`);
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
