import type { Suspension } from "@vellumai/plugin-api";
import { randomId } from "../../log/ids.js";
import { createMessage } from "../../log/message.js";
import { deepFreeze } from "../../log/plain.js";
import type { SuspendEntry } from "../../log/turn.js";
import type { Resolution } from "../../store/store.js";
import type { Run } from "../run.js";
import type { CallPlan } from "./plan.js";
import { failed, readOutput, success } from "./results.js";

const FAILURES = {
  cancelled: "The call was cancelled before it had a result. What it had started may go on.",
  expired: "The call expired before it had a result. What it had started may go on.",
};
export const POSTPONED =
  "This call has no result yet. Do not repeat it: you will be given its result when that comes.";

/** A suspended call goes on waiting, ends with its answer, or passes that to its tool's `resume`. */
export function planSuspended(run: Run, entry: SuspendEntry): Pick<CallPlan, "launch" | "ending"> {
  const { suspension, resumes, reveals, keeps } = entry;
  const { call, data, isClient } = suspension;
  const answer = resolutionOf(run, suspension.id);
  if (!answer) return { ending: { type: "waiting", calls: [suspension] } };
  if (answer.outcome === "postponed") return { ending: success(call.id, POSTPONED) };
  if (answer.outcome === "error") return { ending: failed(call.id, `The tool failed: ${answer.error}`) };
  if (answer.outcome !== "result") return { ending: failed(call.id, FAILURES[answer.outcome]) };

  const { result } = answer;
  // What a browser sends is never more than data.
  if (!resumes)
    return { ending: { ...readOutput(call.id, isClient ? { content: result } : result), reveals, keeps } };
  const tool = run.plugins.catalog.get(call.name);
  if (!tool?.definition.resume)
    return { ending: failed(call.id, "The tool can no longer finish this call.") };
  return { launch: { tool, gateData: entry.gateData, resumption: { input: call.input, data, result } } };
}

/** An answer counts once its arrival is logged, which for a subagent's call is in the root conversation. */
function resolutionOf({ root }: Run, id: string): Resolution | undefined {
  if (root.state.pendingCalls.some((call) => call.id === id)) return undefined;
  const item = root.journal.inbox.find((each) => each.id === id);
  return item?.kind === "answer" ? (item.answer as Resolution) : undefined;
}

/** Opens the turn of a postponed suspension with its call, so that the answer takes the path of any other. */
export function repeatPostponedCall(run: Run, postponed: Suspension): void {
  const id = `late:${postponed.id}`;
  const answer = resolutionOf(run, id);
  if (!answer) return;
  const call = deepFreeze({ ...postponed.call, id: `call_${randomId().replaceAll("-", "")}` });
  const message = createMessage("assistant", [Object.freeze({ type: "tool_use", ...call })]);
  const resumes = run.plugins.catalog.get(call.name)?.definition.resume !== undefined;
  const { outcome, by } = answer;
  run.log({ type: "suspension_resolved", suspensionId: postponed.id, outcome, by });
  run.log({ type: "message", id: `${run.ids.runId}:0`, message, isHidden: false });
  run.log({ type: "tool_call", call, willRun: true });
  run.log({ type: "suspended", suspension: deepFreeze({ ...postponed, id, call }), resumes, gateData: [] });
}
