import type { RunScope } from "@vellumai/plugin-api";
import { type Call, ProcessEnded } from "./call.js";
import { LostVariables } from "./lost-variables.js";
import type { RunState } from "./protocol.js";
import type { Supervisor } from "./supervisor.js";

/** Well above what a child makes of the most that it copies. */
const MAX_COPY_CHARS = 2 ** 23;
const FORKED = "two of its calls changed it at once, in different processes";

interface Kept {
  copy?: string;
  problem?: string;
  /** The processes that have this state. */
  holders: symbol[];
  loss?: ProcessEnded;
}

/** What a plugin had in memory for each live run after its last call. */
export class RunStates {
  readonly variables: LostVariables = new LostVariables();
  readonly #states = new WeakMap<RunScope, Kept>();

  constructor(private readonly supervisor: Supervisor) {}

  keep({ scope }: Call, state: RunState | undefined, process: symbol): void {
    if (scope) this.variables.noteServed(scope, process);
    if (!scope || !state) return;
    const { copy, problem } = state;
    const kept = this.#states.get(scope) ?? { holders: [process] };
    this.#states.set(scope, kept);
    // It started from older state, so it must not overwrite the newer.
    if (!kept.holders.includes(process)) Object.assign(kept, { problem: FORKED, holders: [] });
    else {
      kept.copy = typeof copy === "string" && copy.length <= MAX_COPY_CHARS ? copy : undefined;
      kept.problem = problem || !kept.copy ? String(problem).slice(0, 200) : undefined;
      kept.holders = [process];
    }
  }

  /** The copy that a process needs before it runs this call. After a loss, a critical plugin can only end the run. */
  take(call: Call, process: symbol): string | undefined {
    if (!call.scope) return undefined;
    const kept = this.#states.get(call.scope);
    const isNew = kept?.holders.includes(process) === false;
    if (isNew && kept.problem && !kept.loss) {
      kept.loss = new ProcessEnded(`was replaced, and lost its state for this run (${kept.problem})`);
      this.#tell(call, kept.loss.message);
    }
    const missed = this.variables.missedBy(call.scope, process).join(", ");
    if (missed)
      this.#tell(
        call,
        `The plugin's process was replaced, and lost what it had in memory (${missed}). Keep that in host.store.`,
      );
    if (!kept) return undefined;
    const isEnding = call.callee.hook === "stop" || call.callee.hook === "turn-end";
    if (kept.loss && this.supervisor.launch.critical === true && !isEnding) throw kept.loss;
    if (!isNew) return undefined;
    kept.holders.push(process);
    return kept.copy;
  }

  #tell({ asyncContext, origin }: Call, message: string): void {
    asyncContext.runInAsyncScope(() => this.supervisor.report(origin, "process_ended", message));
  }
}
