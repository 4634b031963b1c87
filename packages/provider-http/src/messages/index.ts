import type Anthropic from "@anthropic-ai/sdk";
import type { ModelSettings } from "@vellumai/plugin-api";
import { claudeLimits, effortOf } from "@vellumai/provider-kit";
import type { Call, Protocol, Target } from "../protocol.js";
import { itemsOf } from "./history.js";
import { MessagesReader } from "./reply.js";

/** Anthropic Messages. */
export const messages: Protocol = {
  path: "messages",
  family: "anthropic",
  list: "messages",
  aliases: {
    cacheControl: "cache_control",
    effort: "output_config.effort",
    inferenceGeo: "inference_geo",
    serviceTier: "service_tier",
    "metadata.userId": "user_id",
    "thinking.budgetTokens": "budget_tokens",
  },
  headers: (apiKey) => ({ "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }),
  fields,
  items: itemsOf,
  tool: ({ name, description, input_schema }, { isOwn }): Anthropic.Tool => ({
    name,
    description,
    input_schema: input_schema as Anthropic.Tool.InputSchema,
    // Without it a long argument arrives all at once, after a long silence. Gateways may not know it.
    eager_input_streaming: isOwn || undefined,
  }),
  Reader: MessagesReader,
};

type Fields = Omit<Anthropic.MessageCreateParamsStreaming, "messages"> & { temperature?: number };

function fields(
  { systemPrompt, settings, hasTools, schema, cacheControl }: Call,
  { model, rules }: Target,
): Fields {
  const { maxTokens, budget } = claudeLimits(settings, rules);
  const thinking = settings.thinking === undefined ? undefined : thinkingFor(budget, rules);
  const effort = thinking?.type === "adaptive" && settings.thinking ? effortOf(settings.thinking) : "none";
  return {
    model,
    stream: true,
    max_tokens: maxTokens,
    temperature: settings.temperature,
    thinking,
    output_config:
      schema || effort !== "none"
        ? {
            effort: effort === "none" ? undefined : effort,
            format: schema && { type: "json_schema", schema: schema.schema },
          }
        : undefined,
    system:
      systemPrompt === null ? undefined : [{ type: "text", text: systemPrompt, cache_control: cacheControl }],
    tool_choice: hasTools ? toolChoice(settings.toolChoice) : undefined,
  };
}

function thinkingFor(budget: number, { thinksAdaptively }: Target["rules"]): Anthropic.ThinkingConfigParam {
  if (budget === 0) return { type: "disabled" };
  return thinksAdaptively
    ? { type: "adaptive", display: "summarized" }
    : { type: "enabled", budget_tokens: budget };
}

function toolChoice(choice: ModelSettings["toolChoice"]): Anthropic.ToolChoice | undefined {
  if (typeof choice === "object") return { type: "tool", name: choice.name };
  return choice && ({ type: choice === "required" ? "any" : choice } as Anthropic.ToolChoice);
}
