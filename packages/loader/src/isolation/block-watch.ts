import type { Deadline } from "@vellumai/runtime/stand-in";
import type { Child } from "./child-process.js";
import type { Owner } from "./protocol.js";

export const TICK_MS = 50;

/** How long code may keep the child's event loop from turning. */
const PATIENCE_MS = {
  /** Nobody wants its result any more. */
  abandoned: 500,
  /** It keeps other calls waiting. A tool has until its deadline instead, since it may be running a program. */
  inTheWay: 5000,
  /** It has no deadline. */
  unbounded: 120_000,
};

export interface WatchedCall {
  readonly entrant: Owner["entrant"];
  readonly deadline: Pick<Deadline, "signal" | "extend"> | undefined;
  /** It was cancelled, or passed its deadline. */
  isAbandoned: boolean;
}

/**
 * Pings a child while calls are under way. If it is stuck, the calls that only wait lose no time, and it is
 * killed once the culprit has had its due. The timer is also what keeps this process alive for an answer.
 */
export class BlockWatch {
  #timer: NodeJS.Timeout | undefined;
  #tickedAt = 0;
  /** Counted in ticks, so that a stall of this process is not taken for the child's. Null with no ping out. */
  #blockedMs: number | null = null;
  /** The calls that had been abandoned when the ping went out. */
  #leaving: number[] = [];

  constructor(
    private readonly child: Child,
    private readonly calls: Map<number, WatchedCall>,
  ) {}

  start(): void {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
  }

  onPong(): void {
    this.#blockedMs = null;
    for (const id of this.#leaving) this.calls.delete(id);
  }

  #tick(): void {
    const elapsed = performance.now() - this.#tickedAt;
    this.#tickedAt = performance.now();
    if (this.calls.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    } else if (this.#blockedMs === null) {
      this.#blockedMs = 0;
      this.#leaving = [...this.calls].flatMap(([id, { isAbandoned }]) => (isAbandoned ? id : []));
      this.child.send({ type: "ping" });
    } else {
      this.#blockedMs += TICK_MS;
      this.#judge(this.#blockedMs, elapsed);
    }
  }

  #judge(blockedMs: number, elapsed: number): void {
    const culprit = this.calls.get(this.child.owner);
    const waiting = [...this.calls.values()].filter((call) => call !== culprit && !call.isAbandoned);
    for (const { deadline } of waiting) deadline?.extend(elapsed);

    let patience = culprit?.deadline ? Number.POSITIVE_INFINITY : PATIENCE_MS.unbounded;
    if (waiting.length > 0 && !culprit?.entrant.tool) patience = PATIENCE_MS.inTheWay;
    if (culprit?.isAbandoned) patience = PATIENCE_MS.abandoned;
    if (blockedMs >= patience) this.child.kill("was stuck in code that never yields, and was ended");
  }
}
