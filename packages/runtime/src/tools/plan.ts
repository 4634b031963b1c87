import type { ApprovalGrant, ToolCall } from "@vellumai/plugin-api";
import { MAY_HAVE_RUN } from "../history/blocks.js";
import { randomId } from "../history/ids.js";
import { deepFreeze, same } from "../history/plain.js";
import type { CallProgress } from "../history/turn.js";
import type { Run } from "../loop/run.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Tool } from "../plugins/tool.js";
import { ValidationAttempt } from "../plugins/validate.js";
import { askGates } from "./gates.js";
import { callOf, type Ending, failed, notRun } from "./results.js";
import { type Verdict, verdictOf } from "./verdict.js";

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
  /** Set if the tool is to start. */
  readonly launch?: Launch;
  /** Set once it is known. With no `launch` either, the call goes on with its subagent. */
  ending?: Ending;
}

/** Decides one call from how far it had got, which is nowhere unless the turn is resuming. */
export async function planCall(run: Run, progress: CallProgress, offered: Catalog): Promise<CallPlan> {
  const { block, started, deferred, spawned } = progress;
  const end = (ending: Ending, call = callOf(progress)): CallPlan => ({ progress, call, ending });
  // A tool that has started once is never reported as not run.
  const refuse = (reason: string, call?: ToolCall): CallPlan =>
    started ? end(failed(block.id, MAY_HAVE_RUN)) : end(notRun(block.id, reason), call);

  if (spawned) return { progress, call: callOf(progress) };
  if (started && !offered.get(started.name)?.definition.idempotent) return refuse("");
  const answer = deferred && run.answerTo(deferred.approval.id);
  if (deferred && !answer) return end({ type: "waiting", approvals: [deferred.approval] });
  if (answer && !answer.approve) {
    return refuse(
      `the request for approval was declined${answer.message ? `: ${answer.message}` : "."}`,
      deferred?.approval.call,
    );
  }

  let call: ToolCall = Object.freeze({ id: block.id, name: block.name, input: block.input });
  let verdict: Verdict = { type: "run" };
  if (run.pipeline.has("pre-tool-use")) {
    const grantFor = (plugin: string): ApprovalGrant | null =>
      answer &&
      Object.freeze({ by: answer.by, remember: answer.remember, scope: scopeFor(plugin, deferred) });
    const gated = await askGates(run, call, grantFor);
    call = gated.call;
    verdict = verdictOf(gated.opinions, answer !== null, run.scope.userId);
  }
  if (verdict.type === "refuse") return refuse(verdict.reason, call);
  const agreed = started ?? deferred?.approval.call;
  if (agreed && !same(call, agreed)) return refuse("the call is no longer the one that was approved.", call);

  // Nobody is asked about a call that could not run anyway.
  const tool = offered.get(call.name);
  if (!tool) return refuse(`there is no tool named "${call.name}" on offer.`, call);
  if (block.unparsedInput !== undefined) return refuse("the arguments were not a valid JSON object.", call);
  const pending = new ValidationAttempt(
    tool.schema,
    call.input,
    run.cancellation,
    run.engine.limits.toolTimeoutMs,
  ).run();
  const validation = pending instanceof Promise ? await pending : pending;
  if (validation.problem !== undefined) {
    return refuse(`the arguments do not fit the tool's schema. ${validation.problem}`, call);
  }

  if (verdict.type === "run") return { progress, call, launch: { tool, input: validation.value } };
  if (started) return refuse("");
  const { conversationId, turnId, userId } = run.root.scope;
  const subagentId = run.root === run ? null : run.scope.conversationId;
  const ids = { id: randomId(), conversationId, turnId, userId, subagentId };
  const approval = deepFreeze({ ...ids, call, ...verdict.request, requestedAt: Date.now() });
  run.log({ type: "deferred", approval, scopes: Object.freeze(verdict.scopes) });
  return end({ type: "waiting", approvals: [approval] }, call);
}

function scopeFor(plugin: string, deferred: CallProgress["deferred"]): string | null {
  if (!deferred) return null;
  return Object.hasOwn(deferred.scopes, plugin)
    ? (deferred.scopes[plugin] as string)
    : deferred.approval.scope;
}
