import type { RunScope } from "@vellumai/plugin-api";
import type { FaultReporter } from "@vellumai/runtime/stand-in";
import { type Call, ProcessEnded } from "./call.js";
import type { RunState } from "./protocol.js";

/** Well above what a child makes of the most that it copies. */
const MAX_COPY_CHARS = 2 ** 23;

/** What a plugin had in memory for each live run after its last call, and which process has the original. */
export class RunStates {
  readonly #states = new WeakMap<RunScope, { state: RunState; process: object }>();

  constructor(
    private readonly report: FaultReporter,
    private readonly isCritical: () => boolean,
  ) {}

  keep({ scope }: Call, state: RunState, process: object): void {
    const { copy, problem } = state as { copy?: unknown; problem?: unknown };
    const isCopy = typeof copy === "string" && copy.length <= MAX_COPY_CHARS;
    if (scope)
      this.#states.set(scope, {
        state: isCopy ? { copy } : { problem: String(problem).slice(0, 200) },
        process,
      });
  }

  /** The copy that a process needs before it runs this call. State that had none is never lost in silence. */
  take(call: Call, process: object): string | undefined {
    const { scope, asyncContext } = call;
    const kept = scope && this.#states.get(scope);
    if (!kept || kept.process === process) return undefined;
    kept.process = process;
    if ("copy" in kept.state) return kept.state.copy;
    this.#states.delete(scope);
    const error = new ProcessEnded(`was replaced, and lost its state for this run (${kept.state.problem})`);
    asyncContext.runInAsyncScope(() => this.report(call.origin, "process_ended", error.message));
    if (this.isCritical()) throw error;
    return undefined;
  }
}
