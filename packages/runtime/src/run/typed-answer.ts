import type { Json, JsonSchema } from "@vellumai/plugin-api";
import { AgentError, messageOf } from "../errors/errors.js";
import { noticeBlock } from "../log/blocks.js";
import { createMessage } from "../log/message.js";
import { deepFreeze, frozenCopy } from "../log/plain.js";
import { compileSchema, type Validation, validate } from "../plugins/schema.js";
import type { Exit } from "./ending.js";
import type { Run } from "./run.js";
import type { Counts } from "./step.js";

const MAX_RETRIES = 2;

/**
 * The schema goes in a message, not in a tool or the system prompt: any model can follow it, and the
 * prompt cache stays warm.
 */
export function askForTypedAnswer(run: Run, problem?: string): void {
  const schema = run.options.outputSchema as JsonSchema;
  // A small model repeats whatever JSON it saw last, so that must be the outline of an answer.
  const fields = Object.keys(schema.properties ?? {}).map((name) => `${JSON.stringify(name)}: ...`);
  const text =
    (problem === undefined ? "" : `That answer was refused: ${problem}\n`) +
    `Your answer must fit this JSON Schema: ${JSON.stringify(schema)}\n` +
    `When you have it, reply with nothing but the JSON value${fields.length > 0 ? `: {${fields.join(", ")}}` : "."}`;
  const message = createMessage("user", [noticeBlock(text)]);
  // Marked as part of the request, so that it survives compaction.
  const marks = [[0, 0, "request"] as const];
  const splice = { start: run.history.length, deleteCount: 0, insert: [message], marks };
  run.log({ type: "splice", plugin: null, hook: null, ...deepFreeze(splice) });
}

/** Ends the turn with a valid answer or an error, or gives null after asking the model to try again. */
export async function acceptAnswer(run: Run, counts: Counts): Promise<Exit | null> {
  const key = run.engine.keyOf(run.depth === 0 ? run.ids.turnId : run.ids.conversationId);
  const schema = run.engine.outputSchemas.get(key) ?? compileSchema(run.options.outputSchema as JsonSchema);
  const parsed = parse(run.turn.text);
  const wait = { signal: run.signal, ms: run.engine.limits.hookTimeoutMs };
  const { problem } = parsed.problem === undefined ? await validate(schema, parsed.value, wait) : parsed;
  if (problem === undefined) return { reason: "no_tool_calls", output: (parsed as { value: Json }).value };
  if (counts.refusedAnswers++ === MAX_RETRIES) return { reason: "error", error: invalidOutput(problem) };
  askForTypedAnswer(run, problem);
  return null;
}

export function invalidOutput(problem: string): AgentError {
  return new AgentError("output_invalid", `The model's answer does not fit the output schema: ${problem}`);
}

function parse(text: string): Validation {
  try {
    return { value: frozenCopy(JSON.parse(withoutFence(text))) };
  } catch (thrown) {
    return { problem: messageOf(thrown) };
  }
}

/** Models wrap JSON in a code fence, with or without words around it, even when told not to. */
function withoutFence(text: string): string {
  const start = text.search(/^```/m);
  const end = text.lastIndexOf("```");
  return start >= 0 && end > start ? text.slice(start + 3, end).replace(/^json/i, "") : text;
}
