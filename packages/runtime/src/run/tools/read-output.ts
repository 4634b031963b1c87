import type { ContentBlock, ToolExecutionResult, ToolResultContent } from "@vellumai/plugin-api";
import { describeProblem } from "../../errors/shape.js";
import { sealBlock } from "../../log/seal.js";
import { asText, isError } from "./as-text.js";
import { type Finished, failed, success } from "./results.js";

const BLOCK_TYPES = new Set(["text", "image", "file", "ui_surface"]);

/** Reads what a tool returned. What cannot be stored becomes an error result. */
export function readOutput(callId: string, output: unknown, canYield = false): Finished {
  try {
    if (isError(output)) return failed(callId, `The tool failed: ${output.message}`, output.message);
    if (!isResult(output, canYield)) return success(callId, asText(output));
    const result = sealBlock<ToolResultContent>({
      type: "tool_result",
      tool_use_id: callId,
      content: asText(output.content),
      is_error: output.isError || undefined,
      contentBlocks: output.contentBlocks,
    });
    const outcome = output.isError ? "error" : "success";
    return { type: "finished", result, outcome, yields: output.yieldToUser };
  } catch (thrown) {
    const problem = describeProblem(thrown);
    return failed(callId, `The tool ran, but its result is malformed: ${problem}`, problem);
  }
}

/** Any other value is data, such as fetched JSON or a row with a `content` column, and the model gets all of it. */
function isResult(output: unknown, canYield: boolean): output is ToolExecutionResult {
  if (typeof output !== "object" || output === null || !("content" in output)) return false;
  const { content, ...fields } = output as Record<string, unknown>;
  const isText = typeof content === "string";
  const isValid = ([key, value]: [string, unknown]): boolean => {
    if (key === "isError") return value === false || (value === true && isText);
    if (key === "yieldToUser") return value === false || (value === true && isText && canYield);
    if (key === "contentBlocks")
      return (
        isText && Array.isArray(value) && value.every((block: ContentBlock) => BLOCK_TYPES.has(block?.type))
      );
    // Without `isError`, a `status` is as likely to be a column of the data as the tool's own label.
    return (key === "status" || key === "errorCode") && typeof value === "string" && "isError" in fields;
  };
  return Object.entries(fields).every((field) => field[1] === undefined || isValid(field));
}
