import type { JsonObject, Resumption, ToolCall } from "@vellumai/plugin-api";
import { MAY_HAVE_RUN } from "../../log/blocks.js";
import { deepFreeze, same } from "../../log/plain.js";
import type { CallProgress } from "../../log/turn.js";
import type { Catalog } from "../../plugins/catalog.js";
import { nearest } from "../../plugins/names.js";
import type { Tool } from "../../plugins/tool.js";
import type { Run } from "../run.js";
import { askAgain, bindingOf, grantsOf, outdatedBy, requestApproval } from "./approval.js";
import { askGates, askTool } from "./gates.js";
import { mendCall } from "./mend-call.js";
import { CallParser, InvalidCall, type ParsedCall } from "./parse-call.js";
import { callOf, type Ending, failed, notRun, readOutput } from "./results.js";
import { planSuspended } from "./suspend.js";
import { isCovered, verdictOf } from "./verdict.js";

export interface Launch {
  readonly tool: Tool;
  readonly gateData: readonly JsonObject[];
  /** For `execute`. */
  readonly parsed?: ParsedCall;
  readonly parser?: CallParser;
  /** For `resume`, in place of those. */
  readonly resumption?: Resumption;
}

/** What is to become of one call. */
export interface CallPlan {
  readonly progress: CallProgress;
  /** One set of tools is gated and run, whatever plugins add or replace meanwhile. */
  readonly offered: Catalog;
  /** After every rewrite. */
  call: ToolCall;
  /** What whoever approved the call changed it to. */
  readonly edited?: ToolCall;
  /** Set if the tool is to start. */
  launch?: Launch;
  /** Set once it is known. With no `launch` either, the call goes on with its subagent. */
  ending?: Ending;
}

/** Decides what to do with one call. In a resumed turn, it starts from the progress that the log shows. */
export async function planCall(run: Run, progress: CallProgress, offered: Catalog): Promise<CallPlan> {
  const { block, started, deferred, spawned, suspended } = progress;
  const answer = deferred && run.answerTo(deferred.approval.id);
  const call = started ?? deferred?.approval.call ?? callOf(progress);
  const isEdit = answer?.input !== undefined && !same(answer.input, deferred?.approval.call.input);
  const edit = isEdit ? deepFreeze({ ...call, input: answer.input as ToolCall["input"] }) : undefined;
  const plan: CallPlan = { progress, offered, call, edited: edit ?? deferred?.edited };

  if (spawned) return plan;
  if (suspended) return { ...plan, ...planSuspended(run, suspended) };
  try {
    if (started && !offered.get(started.name)?.definition.idempotent) throw new InvalidCall();
    if (deferred && !answer) plan.ending = { type: "waiting", calls: [deferred.approval] };
    else if (answer && !answer.approve) {
      const why = answer.message ? `: ${answer.message}` : ".";
      plan.ending = notRun(block.id, `the request for approval was declined${why}`);
    } else await judge(run, plan, edit);
  } catch (thrown) {
    if (!(thrown instanceof InvalidCall)) throw thrown;
    // A tool that has started once is never reported as not run.
    if (started) return { ...plan, call, ending: failed(block.id, MAY_HAVE_RUN) };
    plan.ending =
      deferred && edit ? askAgain(run, deferred, thrown.message) : notRun(block.id, thrown.message);
  }
  return plan;
}

/** Parses the call and asks the gates, then gives the plan its launch or its ending. Throws if it may not run. */
async function judge(run: Run, plan: CallPlan, edit: ToolCall | undefined): Promise<void> {
  const { offered } = plan;
  const { block, started, deferred } = plan.progress;
  const { signal, engine, scope } = run;
  const answer = deferred && run.answerTo(deferred.approval.id);
  const meant = mendCall(block, offered, run.plugins.catalog);
  if (!deferred) plan.call = meant;
  if (!run.state.retained.tools.includes(meant.name) && offered.deferred([meant.name]).length > 0) {
    const reason = "you had not found this tool yet. Read its definition, then call it again.";
    plan.ending = { ...notRun(block.id, reason), reveals: [meant.name] };
    return;
  }

  const parser = new CallParser(offered, { signal, ms: engine.limits.toolTimeoutMs }, deferred?.parsed);
  const original = await parser.parse(meant);
  const first = plan.edited ? await parser.rewrite(original, plan.edited) : original;
  const question = { originalCall: original.call, first, parser };
  let gated = await askGates(run, question, deferred && answer ? grantsOf(answer, deferred) : undefined);
  const change = deferred && outdatedBy(deferred, gated, edit !== undefined);
  const isApproved = answer !== undefined && !edit && !change;
  // The yes was given to something else, so the gates judge this call as they would a new one.
  if (answer && !isApproved && verdictOf(gated.opinions, true, scope.userId).type === "run")
    gated = await askGates(run, question);

  const { tool, parsed, opinions, gateData } = gated;
  const { call } = parsed;
  const isAgreed = same(call, started ?? edit ?? deferred?.approval.call);
  plan.call = call;
  let verdict = verdictOf(opinions, isApproved, scope.userId);
  if (verdict.type === "refuse") throw new InvalidCall(verdict.reason);
  if (!isAgreed && (started || isApproved))
    throw new InvalidCall("the call is no longer the one that was approved.");
  if (!tool) throw new InvalidCall(noSuchTool(call.name, offered));

  if (change) opinions.push(change);
  if (change || (tool.definition.needsApproval && !(answer && isAgreed))) {
    if (tool.definition.needsApproval) opinions.push(await askTool(run, tool, await parser.copy(parsed)));
    verdict = verdictOf(opinions, false, scope.userId);
  }
  if (verdict.type === "refuse") throw new InvalidCall(verdict.reason);
  const approved = !change && isAgreed ? deferred?.approval : undefined;
  if (verdict.type === "ask" && !(approved && isCovered(verdict.request, approved))) {
    if (started) throw new InvalidCall();
    const terms = { scopes: verdict.scopes, edited: plan.edited, parsed: parser.results };
    plan.ending = requestApproval(run, { call, ...verdict.request }, { ...terms, ...bindingOf(gated) });
    return;
  }

  const standIn = opinions.find(({ result }) => result != null);
  if (standIn) plan.ending = { ...readOutput(block.id, standIn.result, true), plugin: standIn.plugin };
  else plan.launch = { tool, parsed, parser, gateData };
}

function noSuchTool(name: string, { names }: Catalog): string {
  const near = nearest(name, names);
  return `there is no tool named "${name}" on offer.${near ? ` The nearest is "${near}".` : ""}`;
}
