import type { ContentBlock, ToolResultContent } from "@vellumai/plugin-api";
import { describeProblem } from "../../errors/shape.js";
import { sealBlock } from "../../log/seal.js";
import { asText, isError } from "./as-text.js";
import { type Finished, failed, success } from "./results.js";

/** Reads what a tool returned. What cannot be stored becomes an error result. */
export function readOutput(callId: string, output: unknown): Finished {
  try {
    if (isError(output)) return failed(callId, `The tool failed: ${output.message}`, output.message);
    return isResult(output) ? readResult(callId, output) : success(callId, asText(output));
  } catch (thrown) {
    const problem = describeProblem(thrown);
    return failed(callId, `The tool ran, but its result is malformed: ${problem}`, problem);
  }
}

const RESULT_FIELDS = new Set(["content", "contentBlocks", "yieldToUser", "status", "errorCode"]);

/** Any other object is the data itself, as other frameworks' tools return it, even a row with a `content` column. */
function isResult(output: unknown): output is Record<string, unknown> {
  if (typeof output !== "object" || output === null) return false;
  if (!("content" in output || "contentBlocks" in output))
    return "isError" in output && output.isError === true;
  return "isError" in output || Object.keys(output).every((key) => RESULT_FIELDS.has(key));
}

function readResult(callId: string, output: Record<string, unknown>): Finished {
  const { content, isError, yieldToUser, contentBlocks, status, errorCode, ...others } = output;
  // Without `isError`, a `status` is as likely to be a column of the data as the tool's own label.
  const rest = "isError" in output ? others : { status, errorCode };
  const hasRest = Object.values(rest).some((value) => value !== undefined);
  const result = sealBlock<ToolResultContent>({
    type: "tool_result",
    tool_use_id: callId,
    content: asText(hasRest ? { content, ...rest } : content),
    is_error: isError ? true : undefined,
    contentBlocks: contentBlocks as ContentBlock[] | undefined,
  });
  return { type: "finished", result, outcome: isError ? "error" : "success", yields: yieldToUser === true };
}
