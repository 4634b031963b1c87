import type { OperationOutcome, ToolSpawn } from "@vellumai/plugin-api";
import { messageOf } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { randomId } from "../history/ids.js";
import { frozenCopy } from "../history/plain.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import type { Run } from "../loop/run.js";
import type { Catalog } from "../plugins/catalog.js";
import { Attempt, TimedOut } from "../waiting/attempt.js";
import { CallContext } from "./context.js";
import { readOutput } from "./output.js";
import type { CallPlan, Launch } from "./plan.js";
import { type Ending, failed, INTERRUPTED } from "./results.js";

/** Runs a call whose start is stored, or goes on with its subagent. A tool's failure is a result. */
export function execute(run: Run, plan: CallPlan, offered: Catalog): Ending | Promise<Ending> {
  if (run.pipeline.instruments.length === 0) return perform(run, plan, offered);
  const operation = { type: "tool", scope: run.scope, call: plan.call } as const;
  return instrumented(run.pipeline, operation, async () => perform(run, plan, offered), describe);
}

function perform(run: Run, plan: CallPlan, offered: Catalog): Ending | Promise<Ending> {
  return plan.launch ? new ToolAttempt(run, plan, plan.launch, offered).run() : run.delegate(plan.progress);
}

class ToolAttempt extends Attempt<unknown, Ending> {
  readonly #run: Run;
  readonly #plan: CallPlan;
  readonly #launch: Launch;
  readonly #offered: Catalog;

  constructor(run: Run, plan: CallPlan, launch: Launch, offered: Catalog) {
    super(run.cancellation, launch.tool.definition.timeoutMs ?? run.engine.limits.toolTimeoutMs);
    this.#run = run;
    this.#plan = plan;
    this.#launch = launch;
    this.#offered = offered;
  }

  protected work(): unknown {
    const { tool, input } = this.#launch;
    if (!tool.definition.execute) throw new Error("it has no execute function.");
    return tool.definition.execute(
      input as Record<string, unknown>,
      new CallContext(this.#run, this.#plan.call.id, this),
    );
  }

  protected onValue(output: unknown): Ending | Promise<Ending> {
    const { id } = this.#plan.call;
    try {
      const read = readOutput(id, output);
      return "spawn" in read ? spawn(this.#run, this.#plan, read, this.#offered) : read;
    } catch (thrown) {
      const problem = describeProblem(thrown);
      return failed(id, `The tool ran, but its result is malformed: ${problem}`, problem);
    }
  }

  protected onError(thrown: unknown): Ending {
    if (this.#run.cancellation.isCancelled) return INTERRUPTED;
    const reason = messageOf(thrown);
    const text =
      thrown instanceof TimedOut ? `The tool ${reason}, and may have run.` : `The tool failed: ${reason}`;
    return failed(this.#plan.call.id, text, reason);
  }
}

async function spawn(
  run: Run,
  { call, progress }: CallPlan,
  { spawn: task }: ToolSpawn,
  offered: Catalog,
): Promise<Ending> {
  const { maxSubagentDepth } = run.engine.limits;
  if (run.depth >= maxSubagentDepth) {
    return failed(
      call.id,
      `No subagent was started: they may nest only ${maxSubagentDepth} deep. Do the task yourself.`,
    );
  }
  const tools = offered.only(task.tools ?? null).names;
  run.log({
    type: "spawned",
    callId: call.id,
    childId: randomId(),
    task: frozenCopy({ prompt: task.prompt, tools }),
  });
  await run.journal.flush();
  return run.delegate(progress);
}

function describe(ending: Ending): OperationOutcome {
  if (ending.type === "interrupted") return { status: "cancelled" };
  if (ending.type === "waiting" || ending.outcome === "success") return { status: "ok" };
  // What the tool threw is left out: `post-tool-use` has not vetted it yet.
  return ending.failure === undefined
    ? { status: "error" }
    : describeFailure(new Error("the tool threw or timed out"));
}
