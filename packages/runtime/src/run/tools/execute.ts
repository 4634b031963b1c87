import type { OperationOutcome, ToolReturn } from "@vellumai/plugin-api";
import { messageOf } from "../../errors/errors.js";
import { describeFailure, instrumented } from "../../hooks/instrument.js";
import { randomId } from "../../log/ids.js";
import type { SpawnEntry } from "../../log/turn.js";
import { unlessCancelled } from "../../waiting/cancellation.js";
import { type Deadline, TimedOut, withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";
import { contextFor, type Requests } from "./context.js";
import { drain, isError, type Show } from "./output.js";
import { noteOverdue } from "./overdue.js";
import type { CallPlan, Launch } from "./plan.js";
import { Progress } from "./progress.js";
import { type Ending, failed, INTERRUPTED, readOutput } from "./results.js";

/** Runs a call whose start is stored, or goes on with its subagent. A tool's failure is a result. */
export function execute(run: Run, plan: CallPlan, attempt = 1): Promise<Ending> {
  const operation = { type: "tool", scope: run.scope, call: plan.call, attempt } as const;
  const work = async (): Promise<Ending> => {
    const progress = new Progress(run, plan.call);
    const ending = await (plan.launch
      ? perform(run, plan, plan.launch, progress.show)
      : delegate(run, plan.progress.spawned as SpawnEntry, progress.show));
    await progress.close(ending.type === "finished" && ending.failure === undefined).catch(unlessCancelled);
    return ending;
  };
  return instrumented(run.pipeline, operation, work, (ending) => describe(ending, returnOf(plan, ending)));
}

async function perform(run: Run, plan: CallPlan, launch: Launch, show: Show): Promise<Ending> {
  const { engine, signal } = run;
  const { tool, parsed, resumption, gateData } = launch;
  const { definition, info } = tool;
  const callId = plan.call.id;
  const ms = definition.timeoutMs ?? engine.limits.toolTimeoutMs;
  const isClient = definition.client === true && !resumption;
  const requests: Requests = { tasks: new Map(), suspensions: new Map(), reveals: [], keeps: false };
  const call = (deadline: Deadline): unknown => {
    const onOutput = (chunk: string): void => {
      if (!deadline.isOver) show(String(chunk));
    };
    const context = contextFor(run, plan, requests, { signal: deadline.signal, onOutput });
    if (engine.standIn) return engine.standIn(plan.call, context);
    if (resumption) return drain(definition.resume?.(resumption, context), onOutput, deadline);
    if (isClient) return context.suspend({ resolver: "user", expiresInMs: definition.timeoutMs });
    if (!definition.execute) throw new Error("it has no execute function.");
    return drain(definition.execute(parsed?.value as never, context), onOutput, deadline);
  };

  let work: unknown;
  let output: unknown;
  try {
    const enter = (deadline: Deadline): unknown => {
      work = engine.enter({ plugin: info.plugin, tool: info.name }, () => call(deadline), run.ids);
      return work;
    };
    output = await withDeadline(enter, { signal, ms });
  } catch (thrown) {
    if (signal.aborted || thrown instanceof TimedOut) noteOverdue(run, tool, work, ms);
    return signal.aborted ? INTERRUPTED : failureOf(callId, thrown);
  }

  const retention = { reveals: Object.freeze([...requests.reveals]), keeps: requests.keeps };
  const subagent = requests.tasks.get(output);
  if (subagent) {
    const { task, outputSchema } = subagent;
    const max = engine.limits.maxSubagentDepth;
    if (run.depth >= max)
      return failed(callId, `No subagent was started: they may nest only ${max} deep. Do the task yourself.`);
    const entry = run.log({ type: "spawned", callId, childId: randomId(), task, ...retention });
    if (outputSchema) engine.outputSchemas.set(engine.keyOf(entry.childId), outputSchema);
    await run.commit("subagent");
    return delegate(run, entry, show);
  }
  const requested = requests.suspensions.get(output);
  if (requested) {
    const suspension = Object.freeze({ ...requested, isClient });
    run.log({ type: "suspended", suspension, resumes: Boolean(definition.resume), gateData, ...retention });
    await run.commit("suspension");
    return { type: "waiting", calls: [suspension] };
  }
  if (requests.tasks.size > 0) {
    return failed(callId, "No subagent was started: the tool must return what ctx.spawn() gives it.");
  }
  const read = readOutput(callId, output, definition.canYield || engine.standIn !== undefined);
  const quoteOf = read.outcome === "success" && requests.quoteOf;
  return Object.assign(read, retention, quoteOf && { result: Object.freeze({ ...read.result, quoteOf }) });
}

function failureOf(callId: string, thrown: unknown): Ending {
  if (thrown instanceof TimedOut)
    return failed(callId, `The tool ${thrown.message}, and may have run.`, thrown.message);
  // Clients of many services throw plain objects, which would all read "[object Object]".
  const read =
    typeof thrown === "object" && !isError(thrown) ? readOutput("", { content: thrown }) : undefined;
  const reason = read?.outcome === "success" ? read.result.content : messageOf(thrown);
  return failed(callId, `The tool failed: ${reason}`, reason);
}

/** Starts the call's subagent, or picks it up, and gives its answer what the tool asked of its own result. */
async function delegate(run: Run, entry: SpawnEntry, show: Show): Promise<Ending> {
  const ending = await run.delegate({ ...entry, show });
  return ending.type === "finished" ? { ...ending, reveals: entry.reveals, keeps: entry.keeps } : ending;
}

/** How a call's end looks to an instrument. */
function describe(ending: Ending, output: ToolReturn | undefined): OperationOutcome {
  if (ending.type === "interrupted") return { status: "cancelled", output };
  if (ending.type === "waiting" || ending.outcome === "success") return { status: "ok", output };
  if (ending.failure === undefined) return { status: "error", output };
  // What the tool threw is left out: `post-tool-use` has not vetted it yet.
  return { ...describeFailure(new Error("the tool threw or timed out")), output };
}

/** Undefined if the tool did not return in this run: it was cancelled, or only its subagent went on. */
function returnOf({ launch, progress }: CallPlan, ending: Ending): ToolReturn | undefined {
  if (launch && progress.spawned) {
    const { tools, showsAllTools, outputSchema: output, ...task } = progress.spawned.task;
    return { spawn: { ...task, output, tools: showsAllTools && tools } };
  }
  if (!launch || ending.type !== "finished") return undefined;
  const { reveals = [], keeps: isKept = false, yields: yieldToUser } = ending;
  const { content, contentBlocks, is_error: isError = false, quoteOf } = ending.result;
  const result = { content, contentBlocks, isError, yieldToUser };
  return { result, reveals, isKept, ...(quoteOf && { quoteOf }) };
}
