import type {
  LanguageModelV3Message,
  LanguageModelV3ReasoningPart,
  LanguageModelV3ToolResultOutput,
  LanguageModelV3ToolResultPart,
} from "@ai-sdk/provider";
import type {
  ContentBlock,
  Message,
  ServerToolUseContent,
  ToolResultContent,
  WebSearchToolResultContent,
} from "@vellumai/plugin-api";
import type { Dialect } from "./dialect.js";
import { mediaPart, resultPart, type UserPart } from "./media.js";
import { findText, type Metadata, merge, ORIGIN, type Origin } from "./metadata.js";

type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

/** One message in the AI SDK's form: none if nothing is left of it, two if it has results and more. */
export function convertMessage(
  message: Message,
  previous: Message | undefined,
  dialect: Dialect,
): LanguageModelV3Message[] {
  return message.role === "user" ? fromUser(message, previous, dialect) : fromAssistant(message, dialect);
}

function fromUser(
  message: Message,
  previous: Message | undefined,
  dialect: Dialect,
): LanguageModelV3Message[] {
  const calls = previous?.content.filter((block) => block.type === "tool_use");
  const names = calls?.length ? new Map(calls.map(({ id, name }) => [id, name])) : undefined;
  const results: LanguageModelV3ToolResultPart[] = [];
  const parts: UserPart[] = [];

  for (const block of message.content) {
    if (block.type !== "tool_result") {
      parts.push(...userParts(block, dialect));
      continue;
    }
    const { output, media } = resultOutput(block, dialect);
    const { tool_use_id: toolCallId, providerMetadata } = block;
    const toolName = names?.get(toolCallId) ?? "unknown";
    const providerOptions = merge(providerMetadata);
    results.push({ type: "tool-result", toolCallId, toolName, output, providerOptions });
    if (media.length > 0) {
      parts.push({ type: "text", text: `[Attached to tool result ${toolCallId}]` }, ...media);
    }
  }

  const converted: LanguageModelV3Message[] = [
    { role: "tool", content: results },
    { role: "user", content: parts },
  ];
  return converted.filter(({ content }) => content.length > 0);
}

function userParts(block: ContentBlock, dialect: Dialect): UserPart[] {
  if (block.type === "image" || block.type === "file") return [mediaPart(block, dialect)];
  if (block.type !== "text" || !/\S/.test(block.text)) return [];
  return [{ type: "text", text: block.text, providerOptions: merge(block.providerMetadata) }];
}

/** Only Anthropic takes media in a result, and not in a failed one. Other `media` follows the results. */
function resultOutput(
  result: ToolResultContent,
  dialect: Dialect,
): { output: LanguageModelV3ToolResultOutput; media: UserPart[] } {
  const blocks: ContentBlock[] = [{ type: "text", text: result.content }, ...(result.contentBlocks ?? [])];
  const parts = blocks.flatMap((block) => userParts(block, dialect));
  const media = parts.filter((part) => part.type === "file");

  if (media.length > 0 && dialect.family === "anthropic" && !result.is_error) {
    const value = parts.map((part) => resultPart(part, dialect)) as never;
    return { output: { type: "content", value }, media: [] };
  }
  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  if (!result.is_error) return { output: { type: "text", value: text }, media };
  // OpenAI's protocol has no error flag, so the text has to say it.
  const isFlagged = dialect.family === "anthropic" || /^(error|not run)\b/i.test(text);
  return { output: { type: "error-text", value: isFlagged ? text || "Error" : `Error: ${text}` }, media };
}

function fromAssistant(message: Message, dialect: Dialect): LanguageModelV3Message[] {
  const content = message.content.flatMap((block) => assistantParts(block, dialect));
  const hasSubstance = content.some(({ type }) => type !== "reasoning" || dialect.family === "anthropic");
  return hasSubstance ? [{ role: "assistant", content }] : [];
}

function assistantParts(block: ContentBlock, dialect: Dialect): AssistantPart[] {
  const isAnthropic = dialect.family === "anthropic";
  switch (block.type) {
    case "thinking":
      // Anthropic takes only signed thinking, and nobody else can use that.
      if (isAnthropic !== Boolean(block.signature)) return [];
      return [reasoning(block.thinking, "signature", block.signature, block.providerMetadata)];
    case "redacted_thinking":
      return isAnthropic ? [reasoning("", "redactedData", block.data, block.providerMetadata)] : [];
    case "tool_use": {
      // Some packages report Gemini's signature under their own name, yet read it back under Google's.
      const thoughtSignature = findText(block.providerMetadata, "thoughtSignature");
      const google = thoughtSignature ? { google: { thoughtSignature } } : undefined;
      const providerOptions = merge(block.providerMetadata, google);
      return [
        {
          type: "tool-call",
          toolCallId: block.id,
          toolName: block.name,
          input: block.input,
          providerOptions,
        },
      ];
    }
    case "server_tool_use":
    case "web_search_tool_result":
      return serverToolParts(block, dialect);
    default:
      return userParts(block, dialect).filter(({ type }) => type === "text" || dialect.family === "google");
  }
}

function reasoning(
  text: string,
  key: string,
  value: string,
  metadata: Metadata,
): LanguageModelV3ReasoningPart {
  const proof = value ? { anthropic: { [key]: value } } : undefined;
  return { type: "reasoning", text, providerOptions: merge(metadata, proof) };
}

/** Any other API would take a server tool's call for an unanswered one, and refuse the request. */
function serverToolParts(
  block: ServerToolUseContent | WebSearchToolResultContent,
  dialect: Dialect,
): AssistantPart[] {
  const { [ORIGIN]: origin, ...metadata } = block.providerMetadata ?? {};
  const { api, toolName = "", isError }: Origin = origin ?? {};
  if (api !== dialect.api) return [];

  const common = { toolName, providerOptions: merge(metadata) };
  if (block.type === "server_tool_use") {
    return [
      { type: "tool-call", toolCallId: block.id, input: block.input, providerExecuted: true, ...common },
    ];
  }
  const output = { type: isError ? "error-json" : "json", value: block.content as never } as const;
  return [{ type: "tool-result", toolCallId: block.tool_use_id, output, ...common }];
}
