import { messageOf } from "../../errors/errors.js";
import { instrumented } from "../../hooks/instrument.js";
import { randomId } from "../../log/ids.js";
import type { SpawnEntry } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { unlessCancelled } from "../../waiting/cancellation.js";
import { type Deadline, TimedOut, withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";
import { isError } from "./as-text.js";
import { contextFor, type Requests } from "./context.js";
import { drain } from "./generator.js";
import { describe, returnOf } from "./instrument.js";
import { noteOverdue } from "./overdue.js";
import type { CallPlan, Launch } from "./plan.js";
import { Progress } from "./progress.js";
import { readOutput } from "./read-output.js";
import { type Ending, type Finished, failed, INTERRUPTED } from "./results.js";

/** Runs a call whose start is stored, or goes on with its subagent. A tool's failure is a result. */
export function execute(run: Run, plan: CallPlan, offered: Catalog, attempt = 1): Promise<Ending> {
  const operation = { type: "tool", scope: run.scope, call: plan.call, attempt } as const;
  const work = async (): Promise<Ending> => {
    const progress = new Progress(run, plan.call);
    const ending = await (plan.launch
      ? perform(run, plan, plan.launch, offered, progress.show)
      : delegate(run, plan.progress.spawned as SpawnEntry, progress.show));
    await progress.close(ending.type === "finished" && ending.failure === undefined).catch(unlessCancelled);
    return ending;
  };
  return instrumented(run.pipeline, operation, work, (ending) => ({
    ...describe(ending),
    output: returnOf(plan, ending),
  }));
}

async function perform(
  run: Run,
  plan: CallPlan,
  { tool, parsed, resumption, gateData }: Launch,
  offered: Catalog,
  show: (text: string) => void,
): Promise<Ending> {
  const { id: toolUseId, name } = plan.call;
  const ms = tool.definition.timeoutMs ?? run.engine.limits.toolTimeoutMs;
  const isClient = tool.definition.client === true && !resumption;
  const requests: Requests = { tasks: new Map(), suspensions: new Map(), reveals: [], keeps: false };
  const call = (deadline: Deadline): unknown => {
    const onOutput = (chunk: string): void => {
      if (!deadline.isOver) show(String(chunk));
    };
    const context = contextFor(run, {
      tool,
      offered,
      requests,
      call: plan.call,
      deadline,
      onOutput,
      gateData,
    });
    if (run.engine.standIn) return run.engine.standIn(plan.call, context);
    if (resumption) return drain(tool.definition.resume?.(resumption, context), onOutput, deadline);
    if (isClient) return context.suspend({ resolver: "user", expiresInMs: tool.definition.timeoutMs });
    if (!tool.definition.execute) throw new Error("it has no execute function.");
    return drain(tool.definition.execute(parsed?.value as never, context), onOutput, deadline);
  };

  let work: unknown;
  let output: unknown;
  try {
    const callee = { plugin: tool.info.plugin, tool: name };
    const enter = (deadline: Deadline): unknown => {
      work = run.pipeline.services.enter(callee, () => call(deadline), run.ids);
      return work;
    };
    output = await withDeadline(enter, { signal: run.signal, ms });
  } catch (thrown) {
    if (run.signal.aborted || thrown instanceof TimedOut) noteOverdue(run, tool, work, ms);
    if (run.signal.aborted) return INTERRUPTED;
    const reason = reasonOf(thrown);
    if (!(thrown instanceof TimedOut)) return failed(toolUseId, `The tool failed: ${reason}`, reason);
    return failed(toolUseId, `The tool ${reason}, and may have run.`, reason);
  }

  const subagent = requests.tasks.get(output);
  const asked = { reveals: Object.freeze([...requests.reveals]), keeps: requests.keeps };
  if (subagent) {
    const { task, outputSchema } = subagent;
    const childId = randomId();
    if (outputSchema) run.engine.outputSchemas.set(run.engine.keyOf(childId), outputSchema);
    return spawn(run, { type: "spawned", callId: toolUseId, childId, task, ...asked }, show);
  }
  const requested = requests.suspensions.get(output);
  if (requested) {
    const suspension = Object.freeze({ ...requested, isClient });
    run.log({ type: "suspended", suspension, resumes: Boolean(tool.definition.resume), gateData, ...asked });
    await run.commit("suspension");
    return { type: "waiting", calls: [suspension] };
  }
  if (requests.tasks.size > 0) {
    return failed(toolUseId, "No subagent was started: the tool must return what ctx.spawn() gives it.");
  }
  const canYield = tool.definition.canYield || run.engine.standIn !== undefined;
  return Object.assign(quoted(readOutput(toolUseId, output, canYield), requests), asked);
}

function quoted(read: Finished, { quoteOf }: Requests): Finished {
  if (!quoteOf || read.outcome !== "success") return read;
  return { ...read, result: Object.freeze({ ...read.result, quoteOf }) };
}

/** Clients of many services throw plain objects, which would all read "[object Object]". */
function reasonOf(thrown: unknown): string {
  const isData = typeof thrown === "object" && !isError(thrown);
  const read = isData ? readOutput("", { content: thrown }) : undefined;
  return read?.outcome === "success" ? read.result.content : messageOf(thrown);
}

/** Starts the call's subagent, or picks it up, and gives its answer what the tool asked of its own result. */
async function delegate(run: Run, entry: SpawnEntry, show: (text: string) => void): Promise<Ending> {
  const ending = await run.delegate({ ...entry, show });
  return ending.type === "finished" ? { ...ending, reveals: entry.reveals, keeps: entry.keeps } : ending;
}

async function spawn(run: Run, entry: SpawnEntry, show: (text: string) => void): Promise<Ending> {
  const { maxSubagentDepth: max } = run.engine.limits;
  if (run.depth >= max) {
    return failed(
      entry.callId,
      `No subagent was started: they may nest only ${max} deep. Do the task yourself.`,
    );
  }
  run.log({ ...entry });
  await run.commit("subagent");
  return delegate(run, entry, show);
}
