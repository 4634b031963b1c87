import { effortOf } from "@vellumai/provider-kit";
import type { ChatCompletionCreateParamsStreaming, ChatCompletionTool } from "openai/resources";
import { bearer, OPENAI_ALIASES } from "../openai.js";
import type { Call, Protocol, Target } from "../protocol.js";
import { itemsOf } from "./history.js";
import { ChatReader } from "./reply.js";

/** OpenAI's Chat Completions, as the many servers that copy it speak it. */
export const chat: Protocol = {
  path: "chat/completions",
  family: "openai",
  list: "messages",
  aliases: {
    ...OPENAI_ALIASES,
    logitBias: "logit_bias",
    maxCompletionTokens: "max_completion_tokens",
    reasoningEffort: "reasoning_effort",
    textVerbosity: "verbosity",
  },
  headers: bearer,
  fields,
  lead({ systemPrompt: text, cacheControl }) {
    if (text === null) return undefined;
    return {
      role: "system",
      content: cacheControl ? [{ type: "text", text, cache_control: cacheControl }] : text,
    };
  },
  items: itemsOf,
  tool: ({ name, description, input_schema }): ChatCompletionTool => ({
    type: "function",
    function: { name, description, parameters: input_schema },
  }),
  Reader: ChatReader,
};

function fields(
  { settings, hasTools, schema }: Call,
  { model, rules }: Target,
): Omit<ChatCompletionCreateParamsStreaming, "messages"> {
  const effort = settings.thinking === undefined ? undefined : effortOf(settings.thinking);
  const choice = hasTools ? settings.toolChoice : undefined;
  const {
    streamOptions = !rules.volunteersUsage,
    capField = rules.isReasoner ? "max_completion_tokens" : "max_tokens",
  } = settings.providerOptions?.http ?? {};
  return {
    model,
    stream: true,
    stream_options: streamOptions ? { include_usage: true } : undefined,
    temperature: settings.temperature,
    [String(capField)]: settings.maxOutputTokens,
    ...(effort && (rules.thinking?.(effort) ?? { reasoning_effort: effort })),
    tool_choice: typeof choice === "object" ? { type: "function", function: { name: choice.name } } : choice,
    response_format: schema && {
      type: "json_schema",
      json_schema: { name: "answer", schema: schema.schema, strict: schema.isStrict },
    },
  };
}
