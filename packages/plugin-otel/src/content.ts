import type { Attributes } from "@opentelemetry/api";
import type { ContentBlock, Message, Operation } from "@vellumai/plugin-api";

/** What was sent to a model or a tool, after every hook: text that a plugin redacted is not here. */
export function contentAttributes(operation: Operation): Attributes {
  if (operation.type === "tool") {
    return { "gen_ai.tool.call.arguments": JSON.stringify(operation.call.input) };
  }
  if (operation.type !== "model") return {};

  const { systemPrompt, messages } = operation.request;
  const input = messages.flatMap(toInputMessages);
  return {
    "gen_ai.input.messages": JSON.stringify(input),
    "gen_ai.system_instructions": systemPrompt
      ? JSON.stringify([{ type: "text", content: systemPrompt }])
      : undefined,
  };
}

/** The conventions give tools' results a role of their own. */
function toInputMessages({ role, content }: Message): object[] {
  const results = content.filter(({ type }) => type === "tool_result").map(toPart);
  const rest = content.filter(({ type }) => type !== "tool_result").map(toPart);
  return [
    { role: "tool", parts: results },
    { role, parts: rest },
  ].filter(({ parts }) => parts.length > 0);
}

function toPart(block: ContentBlock): object {
  switch (block.type) {
    case "text":
      return { type: "text", content: block.text };
    case "thinking":
      return { type: "reasoning", content: block.thinking };
    case "tool_use":
      return { type: "tool_call", id: block.id, name: block.name, arguments: block.input };
    case "tool_result":
      return { type: "tool_call_response", id: block.tool_use_id, response: block.content };
    default:
      return { type: block.type };
  }
}
