import type { ContentBlock, ToolExecutionResult, ToolResultContent, ToolSpawn } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { assertShape, Malformed } from "../errors/shape.js";
import { isBlank } from "../history/blocks.js";
import { sealBlock } from "../history/seal.js";
import type { Finished } from "./results.js";

const spawnShape = z.object({
  spawn: z.object({
    prompt: z.string().check(z.refine((prompt) => !isBlank(prompt), "it is empty")),
    tools: z.optional(z.array(z.string())),
  }),
});

/** Reads what a tool returned. Throws `Malformed` if it cannot be stored. */
export function readOutput(callId: string, output: unknown): Finished | ToolSpawn {
  if (typeof output === "string") return success(callId, output);
  if (typeof output !== "object" || output === null) return success(callId, asText(output));
  if ("spawn" in output) {
    assertShape(spawnShape, output);
    return output;
  }
  if (!isResult(output)) return success(callId, asText(output));

  const { content, isError, yieldToUser, contentBlocks } = output as ToolExecutionResult;
  const result = sealBlock<ToolResultContent>({
    type: "tool_result",
    tool_use_id: callId,
    content: asText(content),
    is_error: isError ? true : undefined,
    contentBlocks: contentBlocks as ContentBlock[] | undefined,
  });
  return { type: "finished", result, outcome: isError ? "error" : "success", yields: yieldToUser === true };
}

const RESULT_FIELDS = new Set(["content", "contentBlocks", "yieldToUser", "status", "errorCode"]);

/** Any other object is the data itself, as other frameworks' tools return it, even a row with a `content` column. */
function isResult(output: object): boolean {
  if (!("content" in output || "contentBlocks" in output)) return false;
  return "isError" in output || Object.keys(output).every((key) => RESULT_FIELDS.has(key));
}

export function success(callId: string, text: string): Finished {
  const result = Object.freeze({
    type: "tool_result",
    tool_use_id: callId,
    content: text.toWellFormed(),
  } as const);
  return { type: "finished", result, outcome: "success" };
}

function asText(content: unknown): string {
  try {
    return typeof content === "string" ? content : (JSON.stringify(content) ?? "");
  } catch {
    throw new Malformed("it is not JSON", ["content"]);
  }
}
