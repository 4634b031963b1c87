import type { OperationOutcome, ToolContext, ToolSpawn } from "@vellumai/plugin-api";
import { messageOf } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { randomId } from "../history/ids.js";
import { frozenCopy } from "../history/plain.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import type { Run } from "../loop/run.js";
import type { Catalog } from "../plugins/catalog.js";
import { Attempt, TimedOut } from "../waiting/attempt.js";
import { readOutput } from "./output.js";
import type { CallPlan } from "./plan.js";
import { type Ending, failed, INTERRUPTED } from "./results.js";

/** Runs a call whose start is stored, or goes on with its subagent. A tool's failure is a result. */
export function execute(run: Run, plan: CallPlan, offered: Catalog): Ending | Promise<Ending> {
  if (run.pipeline.instruments.length === 0) return perform(run, plan, offered);
  const operation = { type: "tool", scope: run.scope, call: plan.call } as const;
  return instrumented(run.pipeline, operation, async () => perform(run, plan, offered), describe);
}

function perform(run: Run, { call, launch, progress }: CallPlan, offered: Catalog): Ending | Promise<Ending> {
  if (progress.spawned || !launch) return run.delegate(progress);
  const { definition } = launch.tool;
  const attempt = new Attempt(run.cancellation, definition.timeoutMs ?? run.engine.limits.toolTimeoutMs);

  const onOutput = (output: unknown): Ending | Promise<Ending> => {
    try {
      const read = readOutput(call.id, output);
      return "spawn" in read ? spawn(run, { call, progress }, read, offered) : read;
    } catch (thrown) {
      const problem = describeProblem(thrown);
      return failed(call.id, `The tool ran, but its result is malformed: ${problem}`, problem);
    }
  };
  const onError = (thrown: unknown): Ending => {
    if (run.cancellation.isCancelled) return INTERRUPTED;
    const reason = messageOf(thrown);
    const text =
      thrown instanceof TimedOut ? `The tool ${reason}, and may have run.` : `The tool failed: ${reason}`;
    return failed(call.id, text, reason);
  };
  return attempt.run(
    () => {
      if (!definition.execute) throw new Error("it has no execute function.");
      return definition.execute(launch.input as Record<string, unknown>, contextFor(run, call.id, attempt));
    },
    onOutput,
    onError,
  ) as Ending | Promise<Ending>;
}

function contextFor(run: Run, toolUseId: string, attempt: Attempt): ToolContext {
  const { scope, options } = run;
  const roundSeq = run.state.round?.seq;
  return {
    conversationId: scope.conversationId,
    workingDir: run.engine.workingDir(scope),
    trustClass: options.trustClass,
    requestId: scope.turnId,
    toolUseId,
    isInteractive: !options.isNonInteractive,
    supportsDynamicUi: options.supportsDynamicUi,
    scope,
    idempotencyKey: `${run.journal.lease.incarnation}:${roundSeq}:${toolUseId}`,
    onOutput(chunk) {
      if (attempt.isOver || run.pipeline.isGuarded("post-tool-use")) return;
      run.emit(Object.freeze({ type: "tool_output", ...run.ids, toolUseId, text: String(chunk) }));
    },
    get signal() {
      return attempt.signal;
    },
  };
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
  return ending.failure === undefined ? { status: "error" } : describeFailure(new Error(ending.failure));
}
