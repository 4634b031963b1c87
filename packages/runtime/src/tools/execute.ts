import type { OperationOutcome, ToolSpawn } from "@vellumai/plugin-api";
import { messageOf } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { randomId } from "../history/ids.js";
import { frozenCopy } from "../history/plain.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import type { Run } from "../loop/run.js";
import type { Catalog } from "../plugins/catalog.js";
import { TimedOut, withDeadline } from "../waiting/deadline.js";
import { contextFor } from "./context.js";
import { readOutput } from "./output.js";
import type { CallPlan } from "./plan.js";
import { type Ending, failed, INTERRUPTED } from "./results.js";

/** Runs a call whose start is stored, or goes on with its subagent. A tool's failure is a result. */
export function execute(run: Run, plan: CallPlan, offered: Catalog): Ending | Promise<Ending> {
  if (run.pipeline.instruments.length === 0) return perform(run, plan, offered);
  const operation = { type: "tool", scope: run.scope, call: plan.call } as const;
  return instrumented(run.pipeline, operation, async () => perform(run, plan, offered), describe);
}

async function perform(run: Run, plan: CallPlan, offered: Catalog): Promise<Ending> {
  if (!plan.launch) return run.delegate(plan.progress);
  const { tool, input } = plan.launch;
  const { id, name } = plan.call;
  let output: unknown;
  try {
    output = await withDeadline(
      (deadline) =>
        run.pipeline.services.enter({ plugin: tool.info.plugin, tool: name, ...run.ids }, () => {
          if (!tool.definition.execute) throw new Error("it has no execute function.");
          return tool.definition.execute(
            input as Record<string, unknown>,
            contextFor(run, tool, id, deadline),
          );
        }),
      { signal: run.cancellation.signal, ms: tool.definition.timeoutMs ?? run.engine.limits.toolTimeoutMs },
    );
  } catch (thrown) {
    if (run.cancellation.isCancelled) return INTERRUPTED;
    const reason = messageOf(thrown);
    const text =
      thrown instanceof TimedOut ? `The tool ${reason}, and may have run.` : `The tool failed: ${reason}`;
    return failed(id, text, reason);
  }
  try {
    const read = readOutput(id, output);
    return "spawn" in read ? spawn(run, plan, read, offered) : read;
  } catch (thrown) {
    const problem = describeProblem(thrown);
    return failed(id, `The tool ran, but its result is malformed: ${problem}`, problem);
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
