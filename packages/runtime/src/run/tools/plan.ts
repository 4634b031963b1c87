import type { ApprovalGrant, ToolCall } from "@vellumai/plugin-api";
import { MAY_HAVE_RUN } from "../../log/blocks.js";
import { randomId } from "../../log/ids.js";
import { deepFreeze, same } from "../../log/plain.js";
import type { CallProgress } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { nearest } from "../../plugins/names.js";
import type { Tool } from "../../plugins/tool.js";
import { validate } from "../../plugins/validate.js";
import type { Answer } from "../../store/store.js";
import type { Run } from "../run.js";
import { readCall } from "./arguments.js";
import { askGates, type Opinion } from "./gates.js";
import { askTool } from "./needs-approval.js";
import { readOutput } from "./output.js";
import { callOf, type Ending, failed, notRun } from "./results.js";
import { type ApprovalRequest, isCovered, verdictOf } from "./verdict.js";

export interface Launch {
  readonly tool: Tool;
  /** As the tool's schema made it. */
  readonly input: unknown;
}

/** What is to become of one call. */
export interface CallPlan {
  readonly progress: CallProgress;
  /** After every rewrite. */
  readonly call: ToolCall;
  /** True if whoever approved the call changed its input. */
  readonly isEdited?: boolean;
  /** Set if the tool is to start. */
  launch?: Launch;
  /** Set once it is known. With no `launch` either, the call goes on with its subagent. */
  ending?: Ending;
}

/** Decides one call from how far it had got, which is nowhere unless the turn is resuming. */
export async function planCall(run: Run, progress: CallProgress, offered: Catalog): Promise<CallPlan> {
  const { block, started, deferred, spawned } = progress;
  const answer = deferred && run.answerTo(deferred.approval.id);
  const edit = deferred && answer?.input && editOf(deferred.approval.call, answer.input);
  const edited = edit ?? deferred?.edited;
  if (spawned) return { progress, call: callOf(progress), isEdited: Boolean(edited) };

  let call = started ?? deferred?.approval.call ?? callOf(progress);
  const end = (ending: Ending): CallPlan => ({
    progress,
    call: started ?? call,
    isEdited: Boolean(edited),
    ending,
  });
  // A tool that has started once is never reported as not run.
  const refuse = (reason: string, reveals?: readonly string[]): CallPlan =>
    end(started ? failed(block.id, MAY_HAVE_RUN) : { ...notRun(block.id, reason), reveals });

  if (started && !offered.get(started.name)?.definition.idempotent) return refuse("");
  if (deferred && !answer) return end({ type: "waiting", approvals: [deferred.approval] });
  if (answer && !answer.approve) {
    return refuse(`the request for approval was declined${answer.message ? `: ${answer.message}` : "."}`);
  }

  const agreed = started ?? edit ?? deferred?.approval.call;
  const { call: originalCall, problem } = readCall(block, offered, run.plugins.catalog);
  const question = { originalCall, call: edited ?? originalCall, offered };
  const judge = (opinions: readonly Opinion[], isApproved: boolean): ReturnType<typeof verdictOf> =>
    verdictOf(opinions, isApproved, run.scope.userId);
  let gated = await askGates(run, { ...question, ...(answer && { grantFor: grants(answer, deferred) }) });
  let verdict = judge(gated.opinions, answer !== null);
  // The yes was given to another call, so the gates judge this one as they would a new one.
  if (edit && verdict.type === "run") {
    gated = await askGates(run, question);
    verdict = judge(gated.opinions, false);
  }
  call = gated.call;
  if (verdict.type === "refuse") return refuse(verdict.reason);
  const isAgreed = same(call, agreed);
  if (agreed && !isAgreed && (started || !edit))
    return refuse("the call is no longer the one that was approved.");

  // Nobody is asked about a call that could not run anyway.
  const tool = offered.get(call.name);
  if (!tool) return refuse(noSuchTool(call.name, offered));
  if (problem) return refuse(problem);
  const isFound = call.name !== originalCall.name || run.state.retained.tools.includes(call.name);
  if (!isFound && offered.deferred([call.name]).length > 0) {
    return refuse("you had not found this tool yet. Read its definition, then call it again.", [call.name]);
  }
  const ms = run.engine.limits.toolTimeoutMs;
  const validation = await validate(tool.schema, call.input, { signal: run.signal, ms });
  if (validation.problem !== undefined) {
    return refuse(`the arguments do not fit the tool's schema. ${validation.problem}`);
  }

  if (tool.definition.needsApproval && !(answer && isAgreed)) {
    verdict = judge([...gated.opinions, await askTool(run, tool, validation.value, call.id)], false);
  }
  if (verdict.type === "refuse") return refuse(verdict.reason);
  if (verdict.type === "ask" && !(deferred && isAgreed && isCovered(verdict.request, deferred.approval))) {
    return started ? refuse("") : end(defer(run, call, verdict, edited));
  }

  const standIn = gated.opinions.find(({ result }) => result !== null);
  if (standIn) return end({ ...readOutput(block.id, standIn.result), plugin: standIn.plugin });
  return { progress, call, isEdited: Boolean(edited), launch: { tool, input: validation.value } };
}

function editOf(asked: ToolCall, input: ToolCall["input"]): ToolCall | undefined {
  return same(input, asked.input) ? undefined : deepFreeze({ ...asked, input });
}

function grants(
  { by, remember }: Answer,
  deferred: CallProgress["deferred"],
): (plugin: string) => ApprovalGrant {
  const scopes = new Map(Object.entries(deferred?.scopes ?? {}));
  return (plugin) =>
    Object.freeze({ by, remember, scope: scopes.get(plugin) ?? deferred?.approval.scope ?? null });
}

function noSuchTool(name: string, { names }: Catalog): string {
  const near = nearest(name, names);
  return `there is no tool named "${name}" on offer.${near ? ` The nearest is "${near}".` : ""}`;
}

function defer(
  run: Run,
  call: ToolCall,
  { request, scopes }: { request: ApprovalRequest; scopes: Record<string, string> },
  edited: ToolCall | undefined,
): Ending {
  const { conversationId, turnId, userId } = run.root.scope;
  const subagentId = run.depth === 0 ? null : run.scope.conversationId;
  const ids = { id: randomId(), conversationId, turnId, userId, subagentId };
  const approval = deepFreeze({ ...ids, call, ...request, requestedAt: Date.now() });
  run.log({ type: "deferred", approval, scopes: Object.freeze(scopes), ...(edited && { edited }) });
  return { type: "waiting", approvals: [approval] };
}
