import type { SandboxedCommand } from "@vellumai/plugin-api";
import { type Call, ProcessEnded, TICK_MS } from "./call.js";
import { encode } from "./codec.js";
import { HookFields, UNSENT } from "./hook-fields.js";
import { HostRequests } from "./host-requests.js";
import { sizeOf } from "./plain.js";
import { DEFAULT_MEMORY_MB, PluginProcess } from "./plugin-process.js";
import type { ToParent } from "./protocol.js";
import { References } from "./references.js";
import { StuckWatch } from "./stuck-watch.js";
import type { Supervisor } from "./supervisor.js";

/** A call of this size does not wait behind large ones. */
const SMALL_CHARS = 2 ** 18;

/** The calls that a process will never answer, and that may run in another. */
export interface Interruption {
  /** Completes "Its process …". */
  readonly reason: string;
  /** Each with whether it had started. */
  readonly calls: ReadonlyMap<Call, boolean>;
  /** The call whose code ran last. That makes it likely, but not sure, to be the cause. */
  readonly running: Call | undefined;
}

/** A call, as one process has it. */
interface Sent {
  readonly call: Call;
  /** What the host returned to it. Each comes back as the very same object, as `ctx.spawn`'s must. */
  lent?: Map<number, unknown>;
  readonly sentAt: number;
  readonly functions: readonly number[];
  readonly size: number;
  /** Some of a hook's fields were left out. */
  readonly isPartial: boolean;
}

/** The calls to one process. */
export class Connection {
  readonly ended: Promise<void>;
  readonly child: PluginProcess;
  readonly references: References;
  readonly requests: HostRequests = new HostRequests(this);
  readonly sent: Map<number, Sent> = new Map();
  /** It takes no more calls. */
  isInterrupted = false;
  /** Stands for its process in records that outlive it. */
  readonly #id = Symbol("process");
  /** Tools that were given up on. The runtime still wants to know when each ends, to keep others apart. */
  readonly #overdue = new Map<number, Call>();
  /** Calls wait here while the process holds as much as it safely can. */
  #queue: Call[] = [];
  readonly #maxChars: number;
  #chars = 0;
  readonly #fields = new HookFields();
  #timer: NodeJS.Timeout | undefined;
  #tickedAt = 0;
  readonly #watch = new StuckWatch(this);
  #onIdle: (() => void) | undefined;

  /**
   * A temporary one only runs calls again, beside the plugin's main process. `onInterrupted` is called once: when
   * the process ends, or is stuck and takes no more calls.
   */
  constructor(
    readonly supervisor: Supervisor,
    command: SandboxedCommand,
    readonly isTemporary: boolean,
    private readonly onInterrupted: (interruption: Interruption) => void,
  ) {
    const { maxMemoryMb = DEFAULT_MEMORY_MB, restrictions } = supervisor.launch;
    const bytes = maxMemoryMb * 2 ** 20;
    this.#maxChars = bytes / 32;
    this.child = new PluginProcess(command, maxMemoryMb, (sent) => this.#receive(sent), restrictions?.output);
    // Waits, since the call that is being encoded may still need a history that it has pushed out.
    const forget = (id: number | string): void =>
      queueMicrotask(() => this.child.send({ type: "forget", id }));
    this.references = new References(bytes / 8, (address) => supervisor.stub(address, this), forget);
    this.ended = this.child.ended.then((reason) => this.#end(reason));
  }

  submit(call: Call): Promise<unknown> {
    if (this.isInterrupted) call.reject(new ProcessEnded("had ended"));
    else if (this.#hasRoomFor(call)) this.#send(call);
    else this.#queue.push(call);
    this.#startTicking();
    return call.result;
  }

  /** Resolves once no call is under way. */
  idle(): Promise<void> {
    this.#startTicking();
    return new Promise((resolve) => {
      this.#onIdle = resolve;
    });
  }

  async stop(): Promise<void> {
    await this.child.stop();
    await this.ended;
  }

  #hasRoomFor({ hook, args, address, callee }: Call): boolean {
    if (this.#queue.length === 0 && this.#chars < this.#maxChars) return true;
    // A listener hears events in order.
    if (callee.event && this.#queue.some((call) => call.callee.event)) return false;
    const values = hook ? this.#fields.choose(address.name as string, hook) : args;
    return this.#chars < 4 * this.#maxChars && sizeOf(values, SMALL_CHARS) < SMALL_CHARS;
  }

  #send(call: Call): void {
    const { address, hook } = call;
    const id = this.references.nextId();
    const functions: number[] = [];
    try {
      if (call.isAbandoned) throw call.deadline?.signal.reason;
      const state = this.supervisor.runStates.take(call, this.#id);
      const encodeField = (value: unknown): unknown => this.references.encodeField(value, functions);
      const fields = hook && this.#fields.choose(address.name as string, hook, encodeField);
      const args = fields ?? this.references.encode(call.args, functions);
      const size = this.child.send({ type: "call", id, address, args, writable: hook?.writable, state });
      this.#chars += size;
      const isPartial = !!fields && Object.values(fields).includes(UNSENT);
      this.sent.set(id, { call, sentAt: performance.now(), functions, size, isPartial });
    } catch (thrown) {
      call.reject(thrown);
    }
  }

  #receive(message: ToParent): void {
    const { requests } = this;
    if (message.type === "settle") this.#settle(message);
    else if (message.type === "request") requests.serve(message);
    else if (message.type === "abort") requests.abort(message.id, message.reason);
    else if (message.type === "forget") requests.forget(message.id);
    else if (message.type === "fault") requests.report(message);
    else if (message.type === "read") this.#fields.noteRead(message.field);
    else if (message.type === "keeps") this.supervisor.runStates.variables.add(message.name, message.loss);
    else if (message.type === "exit") this.#exit(message);
    else if (message.type === "pong") this.#watch.clear();
    else throw new Error("Its type is unknown.");
  }

  #settle({ id, outcome, lingers, state }: ToParent & { type: "settle" }): void {
    const sent = this.sent.get(id);
    if (!sent) {
      if (!lingers) this.requests.forget(id);
      this.#overdue.get(id)?.resolve(undefined);
      this.#overdue.delete(id);
      return;
    }
    const { call, lent } = sent;
    this.supervisor.runStates.keep(call, state, this.#id);
    this.#watch.noteSettled(call);
    if ("value" in outcome) call.resolve(this.references.decode(outcome.value, lent));
    else {
      const thrown = this.references.decode(outcome.thrown, lent);
      const { restrictions } = this.supervisor.launch;
      if (restrictions && thrown instanceof Error)
        thrown.message = restrictions.explain(String(thrown.message), thrown.cause);
      call.reject(thrown);
    }
    if (call.hook) this.#fields.noteEnd(call.address.name as string);
    this.requests.retain(id, call, lingers, sent.isPartial);
    this.#remove(id, sent);
    this.#sendQueued();
  }

  /** Whoever called `process.exit` may only have found what another broke, so a hook that did is still run again. */
  #exit({ owner, code }: ToParent & { type: "exit" }): void {
    const reason = `exited with code ${Number(code)}`;
    this.retire(reason, owner);
    this.fail(owner, new ProcessEnded(reason));
  }

  fail(id: number, error: ProcessEnded): void {
    const sent = this.sent.get(id);
    if (sent) this.#remove(id, sent);
    sent?.call.reject(error);
  }

  #remove(id: number, { size, functions }: Sent): void {
    this.sent.delete(id);
    this.#chars -= size;
    for (const given of functions) this.references.functions.delete(given);
  }

  #sendQueued(): void {
    while (this.#queue.length > 0 && this.#chars < this.#maxChars) this.#send(this.#queue.shift() as Call);
  }

  /** The timer is also what keeps this process alive for an answer. */
  #startTicking(): void {
    if (this.#timer) return;
    this.#tickedAt = performance.now();
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  #tick(): void {
    const [lastTick, now] = [this.#tickedAt, performance.now()];
    this.#tickedAt = now;
    for (const { deadline } of this.#queue) deadline?.extend(now - lastTick);
    this.#watch.tick(now - lastTick, this.#queue.length > 0);

    let isSlow = false;
    for (const [id, sent] of this.sent) {
      isSlow ||= sent.sentAt < lastTick;
      if (!sent.call.isAbandoned) continue;
      isSlow = true;
      this.#abandon(id, sent);
    }
    this.#sendQueued();
    if (isSlow && !this.#watch.isWaiting) this.#watch.ping();
    if (this.sent.size > 0 || this.#watch.isWaiting) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#onIdle?.();
  }

  #abandon(id: number, sent: Sent): void {
    const { call } = sent;
    const reason = call.deadline?.signal.reason;
    this.child.send({ type: "abort", id, reason: encode(reason) });
    this.requests.retain(id, call, true, sent.isPartial);
    this.#remove(id, sent);
    if (call.callee.tool) this.#overdue.set(id, call);
    else call.reject(reason);
  }

  /** Leaves the process to the tools that have started in it and cannot run again. */
  retire(reason: string, running: number): void {
    if (this.isInterrupted) return;
    // The child reads this after it notes a call's start, so no call can start both there and elsewhere.
    this.child.status.write("isRetired", 1);
    this.#interrupt(reason, running);
    this.idle().then(() => this.stop());
  }

  /** Hands on every call that can run elsewhere. */
  #interrupt(reason: string, runningId: number): void {
    const lastStarted = this.child.status.read("lastStarted");
    const running = this.sent.get(runningId)?.call;
    const calls = new Map<Call, boolean>();
    for (const [id, sent] of this.sent) {
      const { call } = sent;
      if (call.address.runsOnce && id <= lastStarted) continue;
      this.#remove(id, sent);
      call.deadline?.extend(performance.now() - sent.sentAt);
      call.replay?.rewind();
      calls.set(call, id <= lastStarted);
    }
    for (const call of this.#queue.splice(0)) calls.set(call, false);
    for (const call of calls.keys())
      if (call.isPinned && calls.delete(call)) call.reject(new ProcessEnded(reason));
    this.isInterrupted = true;
    this.requests.undo();
    this.onInterrupted({ reason, calls, running });
  }

  #end(reason: string): void {
    if (!this.isInterrupted) this.#interrupt(reason, this.child.status.read("running"));
    const remark = ", which this call may not have caused. It may have run";
    for (const { call } of this.sent.values()) call.reject(new ProcessEnded(reason, remark));
    for (const call of this.#overdue.values()) call.resolve(undefined);
    this.sent.clear();
    this.#watch.clear();
    this.requests.close();
    this.references.histories.clear();
    this.child.status.close();
  }
}
