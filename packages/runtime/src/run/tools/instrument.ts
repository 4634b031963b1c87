import type { OperationOutcome, ToolReturn } from "@vellumai/plugin-api";
import { describeFailure } from "../../hooks/instrument.js";
import type { CallPlan } from "./plan.js";
import type { Ending } from "./results.js";

/** How a call's end looks to an instrument. */
export function describe(plan: CallPlan, ending: Ending): OperationOutcome {
  return { ...statusOf(ending), output: returnOf(plan, ending) };
}

function statusOf(ending: Ending): OperationOutcome {
  if (ending.type === "interrupted") return { status: "cancelled" };
  if (ending.type === "waiting" || ending.outcome === "success") return { status: "ok" };
  // What the tool threw is left out: `post-tool-use` has not vetted it yet.
  return ending.failure === undefined
    ? { status: "error" }
    : describeFailure(new Error("the tool threw or timed out"));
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
  return {
    result: { content, contentBlocks, isError, yieldToUser },
    reveals,
    isKept,
    ...(quoteOf && { quoteOf }),
  };
}
