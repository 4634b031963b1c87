import type { Attributes } from "@opentelemetry/api";
import type { ContentBlock, Operation } from "@vellumai/plugin-api";

/** What was sent to a model or a tool, after every hook: text that a plugin redacted is not here. */
export function contentAttributes(operation: Operation): Attributes {
  if (operation.type === "tool") {
    return { "gen_ai.tool.call.arguments": JSON.stringify(operation.call.input) };
  }
  if (operation.type !== "model") return {};

  const { systemPrompt, messages } = operation.request;
  const input = messages.map(({ role, content }) => ({ role, parts: content.map(toPart) }));
  return {
    "gen_ai.input.messages": JSON.stringify(input),
    "gen_ai.system_instructions": systemPrompt
      ? JSON.stringify([{ type: "text", content: systemPrompt }])
      : undefined,
  };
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
