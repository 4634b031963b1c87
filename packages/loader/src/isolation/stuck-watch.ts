import { type Call, ProcessEnded, TICK_MS } from "./call.js";
import type { Connection } from "./connection.js";

/** How long code that never yields may keep other calls waiting. */
export const PATIENCE_MS = {
  /** In all the processes that a call comes to, taken together. */
  usual: 1500,
  /** In each process, once that is used up. */
  least: 200,
  /** A tool that cannot run again is stopped only for the sake of others like it. */
  forTool: 4500,
  /** Code that blocks outside JavaScript cannot be stopped, except with the tools that wait behind it. */
  forNative: 30_000,
};
const STUCK = "was stuck in code that never yields";

/** Tells when a process is stuck, and then ends it, retires it or stops the code that blocks it. */
export class StuckWatch {
  /** Counted in ticks, so that a stall of this process is not taken for the child's. Null with no ping out. */
  #blockedMs: number | null = null;
  #lastStarted = 0;
  /** The call whose code the child has been told to stop. */
  #stopping: number | undefined;

  constructor(private readonly connection: Connection) {}

  get isWaiting(): boolean {
    return this.#blockedMs !== null;
  }

  ping(): void {
    this.#blockedMs = 0;
    this.connection.child.send({ type: "ping" });
  }

  /** The process has answered, or has ended. */
  clear(): void {
    if (this.#stopping !== undefined) this.connection.child.status.write("shouldStopCode", 0);
    this.#stopping = undefined;
    this.#blockedMs = null;
  }

  /** A long line of calls that do end is not a stuck process. */
  noteSettled({ wasStuck }: Call): void {
    const { supervisor } = this.connection;
    if (wasStuck) supervisor.leastPatienceMs = Math.min(2 * supervisor.leastPatienceMs, PATIENCE_MS.usual);
    this.#blockedMs &&= 0;
  }

  /** A call that is alone may block until its deadline. Otherwise nobody loses time, and patience is short. */
  tick(elapsedMs: number, hasQueue: boolean): void {
    if (this.#blockedMs === null) return;
    const { child, sent, supervisor } = this.connection;
    const [running, lastStarted] = [child.status.read("running"), child.status.read("lastStarted")];
    const isMoving = lastStarted > this.#lastStarted && sent.has(lastStarted);
    this.#blockedMs = isMoving ? 0 : this.#blockedMs + TICK_MS;
    this.#lastStarted = Math.max(this.#lastStarted, lastStarted);
    const isAlone = sent.size === 1 && !hasQueue && sent.has(running);
    const isStarting = [...sent.values()].some(({ call }) => call.isPinned && call.address.name);
    if (isAlone || isStarting) return;
    let waitedMs = 0;
    for (const { call } of sent.values()) {
      call.deadline?.extend(elapsedMs);
      waitedMs = Math.max(waitedMs, call.blockedMs);
    }
    if (this.#blockedMs >= Math.max(supervisor.leastPatienceMs, PATIENCE_MS.usual - waitedMs))
      this.#unstick(running, lastStarted, this.#blockedMs);
  }

  #unstick(running: number, lastStarted: number, blockedMs: number): void {
    const { child, sent, isInterrupted } = this.connection;
    for (const [id, { call }] of isInterrupted ? [] : sent) {
      call.blockedMs += blockedMs;
      call.wasStuck = id === running;
    }
    const hasTools = [...sent].some(([id, { call }]) => call.address.runsOnce && id <= lastStarted);
    if (!hasTools || blockedMs >= PATIENCE_MS.forNative) child.kill(`${STUCK}, and was ended`);
    else if (!isInterrupted) this.connection.retire(`${STUCK}, and was left to its tools`, running);
    else if (running !== this.#stopping && (!sent.has(running) || blockedMs >= PATIENCE_MS.forTool)) {
      this.#stopping = running;
      child.status.write("shouldStopCode", 1);
      this.ping();
      this.connection.fail(running, new ProcessEnded(STUCK, ", and this call was stopped. It may have run"));
    }
  }
}
