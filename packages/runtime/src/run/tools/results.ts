import type {
  ContentBlock,
  ToolCall,
  ToolExecutionResult,
  ToolOutcome,
  ToolResultContent,
} from "@vellumai/plugin-api";
import { describeProblem } from "../../errors/errors.js";
import { errorResult } from "../../log/blocks.js";
import { sealBlock } from "../../log/seal.js";
import type { CallProgress, Retention } from "../../log/turn.js";
import { meantCall } from "../../plugins/deferred.js";
import type { PendingCall } from "../../store/store.js";
import { asText, isError } from "./output.js";

/** A call's result, before `post-tool-use`. */
export interface Finished extends Retention {
  readonly type: "finished";
  readonly result: ToolResultContent;
  readonly outcome: ToolOutcome;
  readonly yields?: boolean;
  /** Set if the tool threw or timed out. */
  readonly failure?: string;
  /** The gate whose `result` stood in for the tool. */
  readonly plugin?: string;
}

export type Ending =
  | Finished
  /** The call, or its subagent, waits for an answer. */
  | { readonly type: "waiting"; readonly calls: readonly PendingCall[] }
  /** The run was cancelled before the call had a result. */
  | { readonly type: "interrupted" };

export const INTERRUPTED: Ending = { type: "interrupted" };

export function success(callId: string, text: string): Finished {
  const result = { type: "tool_result", tool_use_id: callId, content: text.toWellFormed() } as const;
  return { type: "finished", result: Object.freeze(result), outcome: "success" };
}

export function notRun(callId: string, reason: string): Finished {
  return { type: "finished", result: errorResult(callId, `Not run: ${reason}`), outcome: "not_executed" };
}

export function failed(callId: string, text: string, failure?: string): Finished {
  return { type: "finished", result: errorResult(callId, text), outcome: "error", failure };
}

export function callOf({ started, block }: CallProgress): ToolCall {
  return started ?? meantCall(block);
}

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
