import type { OperationOutcome, ToolReturn } from "@vellumai/plugin-api";
import { describeFailure } from "../../hooks/instrument.js";
import type { CallPlan } from "./plan.js";
import type { Ending } from "./results.js";

/** How a call's end looks to an instrument. */
export function describe(ending: Ending): OperationOutcome {
  if (ending.type === "interrupted") return { status: "cancelled" };
  if (ending.type === "waiting" || ending.outcome === "success") return { status: "ok" };
  // What the tool threw is left out: `post-tool-use` has not vetted it yet.
  return ending.failure === undefined
    ? { status: "error" }
    : describeFailure(new Error("the tool threw or timed out"));
}

/** Undefined if the tool did not return in this run: it was cancelled, or only its subagent went on. */
export function returnOf({ launch, progress }: CallPlan, ending: Ending): ToolReturn | undefined {
  if (launch && progress.spawned) {
    const { tools, showsAllTools, outputSchema: output, ...task } = progress.spawned.task;
    return { spawn: { ...task, output, tools: showsAllTools && tools } };
  }
  if (!launch || ending.type !== "finished") return undefined;
  const { content, contentBlocks, is_error: isError = false, quoteOf } = ending.result;
  const result = { content, contentBlocks, isError, yieldToUser: ending.yields };
  return {
    result,
    reveals: ending.reveals ?? [],
    isKept: ending.keeps === true,
    ...(quoteOf && { quoteOf }),
  };
}
