import type { JsonSchema, RunScope, ToolDefinition } from "@vellumai/plugin-api";
import type { MemoriesOf } from "./memories.js";
import { REMEMBER_TOOL } from "./recall/context.js";
import { select } from "./recall/select.js";

const SEARCH_TOKENS = 4_000;

function fields(required: Record<string, JsonSchema>, optional: Record<string, JsonSchema> = {}): JsonSchema {
  const properties = { ...required, ...optional };
  return { type: "object", properties, required: Object.keys(required), additionalProperties: false };
}

/** A subagent's prompt is not the user's wish, and its turns can be neither rewound nor followed. */
function refuseSubagent(scope: RunScope): void {
  if (scope.parentRunId !== null) {
    throw new Error("A subagent cannot change memory. Say so in your answer instead.");
  }
}

/** The owner always comes from the run, never from the model's input. */
export function memoryTools(memoriesOf: MemoriesOf): ToolDefinition[] {
  return [
    {
      name: REMEMBER_TOOL,
      description:
        "Save a lasting fact as a sentence that stands alone. Messages are remembered anyway: use this for your own findings, or when asked.",
      input_schema: fields({ text: { type: "string", pattern: "\\S", maxLength: 4_000 } }),
      defaultRiskLevel: "low",
      idempotent: true,
      async execute({ text }, { host, scope, idempotencyKey }) {
        refuseSubagent(scope);
        const id = await memoriesOf(host).note(scope, idempotencyKey, text as string);
        return `Remembered${scope.userId === null ? " for this conversation only" : ""}, with id ${id}.`;
      },
    },
    {
      name: "memory_search",
      description:
        "Search earlier conversations with this user. Use the words that were likely said, and any date.",
      input_schema: fields(
        { query: { type: "string" } },
        { limit: { type: "integer", minimum: 1, maximum: 50 } },
      ),
      defaultRiskLevel: "low",
      readOnly: true,
      idempotent: true,
      async execute(input, { host, scope, quoteResult }) {
        const { query, limit = 10 } = input as { query: string; limit?: number };
        const memories = memoriesOf(host);
        const hits = await memories.search(memories.ownerOf(scope), query, { limit });
        const { chosen, ...given } = select(
          hits,
          query,
          { maxTokens: SEARCH_TOKENS, maxMemories: limit },
          { withIds: true },
        );
        if (chosen.length === 0) return "No memory matches.";
        memories.runOf(scope).blocks.push(given);
        quoteResult(given.quote);
        return given.block;
      },
    },
    {
      name: "memory_forget",
      description: "Forget memories by their ids from memory_search. Include all that repeat the fact.",
      input_schema: fields({ ids: { type: "array", items: { type: "string" }, minItems: 1, maxItems: 100 } }),
      defaultRiskLevel: "medium",
      idempotent: true,
      async execute(input, { host, scope }) {
        refuseSubagent(scope);
        const ids = [...new Set(input.ids as string[])];
        const memories = memoriesOf(host);
        const count = await memories.forget(memories.ownerOf(scope), ids, scope);
        const rest = count < ids.length ? " The other ids name no memory." : "";
        return { content: `Forgot ${count} of ${ids.length}.${rest}`, isError: count === 0 };
      },
    },
  ];
}
