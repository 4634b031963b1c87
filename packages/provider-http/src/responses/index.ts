import { effortOf } from "@vellumai/provider-kit";
import type { Responses } from "openai/resources";
import { bearer, OPENAI_ALIASES } from "../openai.js";
import type { Call, Protocol, Target } from "../protocol.js";
import { itemsOf } from "./history.js";
import { capOf, ResponsesReader } from "./reply.js";

/** OpenAI Responses. */
export const responses: Protocol = {
  path: "responses",
  family: "openai",
  list: "input",
  aliases: {
    ...OPENAI_ALIASES,
    maxCompletionTokens: "max_output_tokens",
    reasoningEffort: "reasoning.effort",
    reasoningSummary: "reasoning.summary",
    textVerbosity: "text.verbosity",
  },
  headers: bearer,
  fields,
  items: itemsOf,
  // Strict mode, the default here, would make every optional parameter required.
  tool: ({ name, description, input_schema }): Responses.FunctionTool => ({
    type: "function",
    name,
    description,
    parameters: input_schema,
    strict: false,
  }),
  Reader: ResponsesReader,
};

function fields(
  { systemPrompt, settings, hasTools, schema }: Call,
  { model, rules }: Target,
): Responses.ResponseCreateParamsStreaming {
  const { thinking } = settings;
  // Without a summary, nothing streams while the model reasons.
  const summary = thinking && settings.providerOptions?.http?.reasoningSummary !== false ? "auto" : undefined;
  const choice = hasTools ? settings.toolChoice : undefined;
  return {
    model,
    stream: true,
    // The model must read the history as the hooks left it, and not OpenAI's own copy.
    store: false,
    include: rules.isReasoner === false ? undefined : ["reasoning.encrypted_content"],
    instructions: systemPrompt ?? undefined,
    temperature: settings.temperature,
    max_output_tokens: capOf(settings),
    reasoning: thinking === undefined ? undefined : { effort: effortOf(thinking), summary },
    tool_choice: typeof choice === "object" ? { type: "function", name: choice.name } : choice,
    text: schema && {
      format: { type: "json_schema", name: "answer", schema: schema.schema, strict: schema.isStrict },
    },
  };
}
