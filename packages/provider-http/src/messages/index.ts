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
  read: (target, onEvent) => new MessagesReader(target, onEvent),
};

type Fields = Omit<Anthropic.MessageCreateParamsStreaming, "messages"> & { temperature?: number };

function fields(
  { systemPrompt, settings, hasTools, schema, cacheControl }: Call,
  { model, vendor }: Target,
): Fields {
  const { maxTokens, budget } = claudeLimits(settings, vendor);
  const thinking = settings.thinking === undefined ? undefined : thinkingFor(budget, vendor);
  const thinks = thinking !== undefined && thinking.type !== "disabled";
  const effort = thinking?.type === "adaptive" && settings.thinking ? effortOf(settings.thinking) : "none";
  const { temperature } = settings;
  return {
    model,
    stream: true,
    max_tokens: maxTokens,
    temperature: thinks || temperature === undefined ? undefined : Math.min(temperature, 1),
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
    tool_choice: hasTools ? toolChoice(settings.toolChoice, thinking?.type === "enabled") : undefined,
  };
}

function thinkingFor(budget: number, { thinksAdaptively }: Target["vendor"]): Anthropic.ThinkingConfigParam {
  if (budget === 0) return { type: "disabled" };
  return thinksAdaptively
    ? { type: "adaptive", display: "summarized" }
    : { type: "enabled", budget_tokens: budget };
}

/** A tool cannot be forced on a model that has a budget for thinking. */
function toolChoice(
  choice: ModelSettings["toolChoice"],
  hasBudget: boolean,
): Anthropic.ToolChoice | undefined {
  if (hasBudget && choice !== "none") return undefined;
  if (typeof choice === "object") return { type: "tool", name: choice.name };
  return choice && ({ type: choice === "required" ? "any" : choice } as Anthropic.ToolChoice);
}
