import type { ToolResultContent } from "@vellumai/plugin-api";
import type { HookValues } from "../../hooks/definitions.js";
import { dispatch } from "../../hooks/dispatch.js";
import { isBlank, legalResult, noticeBlock } from "../../log/blocks.js";
import { deepFreeze, same } from "../../log/plain.js";
import { definitionsOf } from "../../plugins/deferred.js";
import type { Run } from "../run.js";
import { execute } from "./execute.js";
import { awaitOverdue } from "./overdue.js";
import type { CallPlan } from "./plan.js";
import type { Finished } from "./results.js";

const MAX_ATTEMPTS = 3;

type Vetted = HookValues<"post-tool-use">;

/** Passes a call's result through `post-tool-use`, which may have it run again, and stores the last one. */
export async function settle(run: Run, plan: CallPlan): Promise<void> {
  for (let attempt = 1; plan.ending?.type === "finished"; attempt++) {
    const finished = plan.ending;
    const vetted = await vet(run, plan, finished, attempt);
    const isRetried = vetted.retry && vetted.canRetry && (await relaunch(run, plan));
    if (!isRetried) return record(run, plan, finished, vetted);
    plan.ending = await execute(run, plan, attempt + 1);
  }
}

async function vet(run: Run, plan: CallPlan, finished: Finished, attempt: number): Promise<Vetted> {
  const { options, signal, state, turn } = run;
  const { idempotent, readOnly } = plan.launch?.tool.definition ?? {};
  const isRepeatable = Boolean(idempotent || readOnly) && !plan.progress.spawned && !plan.launch?.resumption;
  // What a tool did before a cancellation is still vetted and kept.
  const site = signal.aborted ? run.uncancelled() : run;
  const { values } = await dispatch(site, "post-tool-use", {
    messages: state.history.messages,
    model: turn.model ?? "",
    callSite: options.callSite,
    supportsDynamicUi: options.supportsDynamicUi,
    maxInputTokens: run.engine.profiles.resolve(turn.profile).maxInputTokens,
    call: plan.call,
    outcome: finished.outcome,
    resultFrom: finished.plugin ?? null,
    attempt,
    canRetry: isRepeatable && attempt < MAX_ATTEMPTS && !signal.aborted,
    toolResponse: plan.edited ? withEdit(finished.result, plan) : finished.result,
    additionalContext: null,
    retry: false,
  });
  return values;
}

/** The model's own call stays in the history as it wrote it, so the result says what was really asked for. */
function withEdit(result: ToolResultContent, { call }: CallPlan): ToolResultContent {
  const input = JSON.stringify(call.input);
  const notice = noticeBlock(`Whoever was asked to approve this call changed its input to ${input}`);
  return deepFreeze({ ...result, contentBlocks: [...(result.contentBlocks ?? []), notice] });
}

/** Gives the next attempt an input of its own, since the last may have changed its copy. */
async function relaunch(run: Run, plan: CallPlan): Promise<boolean> {
  const { launch } = plan;
  if (!launch?.parsed || (await awaitOverdue(run, launch.tool)) || run.signal.aborted) return false;
  const parsed = await launch.parser?.copy(launch.parsed).catch(() => null);
  if (!parsed || !same(parsed.call, plan.call)) return false;
  plan.launch = { ...launch, parsed };
  return true;
}

async function record(run: Run, plan: CallPlan, finished: Finished, vetted: Vetted): Promise<void> {
  const { call, progress, offered } = plan;
  const { outcome, failure, plugin, yields = false, reveals = [], keeps } = finished;
  const result = legalResult(vetted.toolResponse);
  const found = offered.deferred([...new Set(reveals)]);
  // A quote's text is never stored.
  const kept =
    keeps && !result.is_error && !result.quoteOf ? [{ tool: call.name, text: result.content }] : [];
  const notes = [found.length > 0 ? definitionsOf(found) : "", vetted.additionalContext ?? ""];
  const text = notes.filter((note) => !isBlank(note)).join("\n") || null;

  if (!progress.isAnnounced) run.log({ type: "tool_call", call, willRun: false });
  if (text !== null || yields) run.log({ type: "note", callId: call.id, text, yields });
  if (found.length > 0 || kept.length > 0) {
    const tools = found.map(({ info }) => info.name);
    run.log({ type: "retained", ...deepFreeze({ tools, results: kept }) });
  }
  run.log({ type: "tool_result", name: call.name, result, outcome, ...(plugin && { plugin }) });
  await run.commit("tool result");

  if (!run.pipeline.has("post-event")) return;
  if (failure === undefined) await run.postEvent({ type: "tool_completed", call, outcome });
  else await run.postEvent({ type: "tool_failed", call, reason: failure });
}
