import type { HookFailedEvent, OperationOutcome } from "@vellumai/plugin-api";
import { earlierPiece, settle, stepOfWork, type Work } from "./steps.js";
import type { RunTrace, Step, StepKind } from "./trace.js";

const MAX_STEPS = 10_000;

/** One run's steps, from its turn's `user-input` on. They are timed by `performance.now()` until they are read. */
export class Timeline {
  readonly steps: Step[] = [];
  #omitted = 0;
  #began = 0;
  #startedAt = 0;

  startRun(): void {
    this.#began = performance.now();
    this.#startedAt = Date.now();
  }

  /** Undefined once the timeline is full. */
  add(kind: StepKind, ms?: number): Step | undefined {
    if (this.steps.length >= MAX_STEPS) return void this.#omitted++;
    const step = Object.assign(kind, { at: performance.now(), ms });
    this.steps.push(step);
    return step;
  }

  /** Gives the work's step, and a function to call when it ends. */
  start(work: Work): { step: Step; end(outcome: OperationOutcome): void } | undefined {
    const earlier = earlierPiece(this.steps, work);
    if (earlier) earlier.calls = (earlier.calls ?? 1) + 1;
    const step = earlier ?? this.add(stepOfWork(work));
    if (!step) return undefined;
    const began = performance.now();
    const end = (outcome: OperationOutcome): void => {
      step.ms = round((step.ms ?? 0) + performance.now() - began);
      settle(step, outcome);
    };
    return { step, end };
  }

  markFailed({ plugin, hook, cause }: HookFailedEvent): void {
    const step = this.steps.findLast(
      (each) => each.type === "hook" && each.plugin === plugin && each.hook === hook,
    );
    if (step?.type === "hook") step.failure = cause;
  }

  /** With an outcome, the run is over. */
  toTrace(runId: string, outcome?: OperationOutcome): RunTrace {
    return {
      runId,
      startedAt: this.#startedAt,
      omitted: this.#omitted,
      steps: this.steps.map((step) => ({ ...step, at: round(step.at - this.#began) })),
      ...(outcome && { ms: round(performance.now() - this.#began), exitReason: outcome.exitReason }),
    };
  }
}

function round(ms: number): number {
  return Math.round(ms * 100) / 100;
}
