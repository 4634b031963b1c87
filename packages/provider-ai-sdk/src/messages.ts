import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolResultOutput,
  LanguageModelV3ToolResultPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { ContentBlock, Message } from "@vellumai/plugin-api";
import {
  assistantBlocks,
  findText,
  type Metadata,
  merge,
  type OutgoingResult,
  type Part,
  userParts,
} from "@vellumai/provider-kit";
import { type Dialect, SERVER_TOOL } from "./dialect.js";

type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

export function asOptions(metadata: Metadata): SharedV3ProviderOptions | undefined {
  return metadata as SharedV3ProviderOptions | undefined;
}

/** One message in the AI SDK's form: none if nothing is left of it, two if it has results and more. */
export function convertMessage(
  message: Message,
  previous: Message | undefined,
  dialect: Dialect,
): LanguageModelV3Message[] {
  if (message.role === "assistant") {
    const blocks = assistantBlocks(
      message,
      dialect,
      (block) => block.providerMetadata?.[SERVER_TOOL]?.api === dialect.api,
    );
    const content = blocks.flatMap((block) => assistantParts(block, dialect));
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  }
  const { results, parts } = userParts(message, previous, dialect);
  const converted: LanguageModelV3Message[] = [
    { role: "tool", content: results.map((result) => toResult(result, dialect)) },
    { role: "user", content: parts.map((part) => toPart(part, dialect)) },
  ];
  return converted.filter(({ content }) => content.length > 0);
}

function toPart(part: Part, { isV4 }: Dialect): LanguageModelV3TextPart | LanguageModelV3FilePart {
  const providerOptions = asOptions(part.providerMetadata);
  if (part.type === "text") return { type: "text", text: part.text, providerOptions };
  const { mediaType, data, filename } = part;
  return {
    type: "file",
    mediaType,
    data: isV4 ? ({ type: "data", data } as never) : data,
    filename,
    providerOptions,
  };
}

function toResult(result: OutgoingResult, dialect: Dialect): LanguageModelV3ToolResultPart {
  const { callId: toolCallId, toolName, content, isError, providerMetadata } = result;
  const output: LanguageModelV3ToolResultOutput =
    typeof content === "string"
      ? { type: isError ? "error-text" : "text", value: content }
      : { type: "content", value: content.map((part) => resultPart(part, dialect)) as never };
  return { type: "tool-result", toolCallId, toolName, output, providerOptions: asOptions(providerMetadata) };
}

/** In V3, media has other type names inside a result. */
function resultPart(part: Part, dialect: Dialect): object {
  const converted = toPart(part, dialect);
  if (part.type === "text" || dialect.isV4) return converted;
  return { ...converted, type: part.mediaType.startsWith("image/") ? "image-data" : "file-data" };
}

function assistantParts(block: ContentBlock | Part, dialect: Dialect): AssistantPart[] {
  const { [SERVER_TOOL]: server, ...rest } = block.providerMetadata ?? {};
  const metadata = server ? rest : block.providerMetadata;
  const plus = (more?: Metadata) => ({ providerOptions: asOptions(merge(metadata, more)) });
  const toolName = String(server?.toolName ?? "");

  switch (block.type) {
    case "text":
    case "media":
      return [toPart(block, dialect)];
    case "thinking": {
      const { thinking: text, signature } = block;
      return [{ type: "reasoning", text, ...plus(signature ? { anthropic: { signature } } : undefined) }];
    }
    case "redacted_thinking":
      return [{ type: "reasoning", text: "", ...plus({ anthropic: { redactedData: block.data } }) }];
    case "tool_use":
    case "server_tool_use": {
      const call = { type: "tool-call", toolCallId: block.id, input: block.input } as const;
      if (block.type === "server_tool_use") return [{ ...call, toolName, providerExecuted: true, ...plus() }];
      // Some packages report Gemini's signature under their own name, yet read it back under Google's.
      const thoughtSignature = findText(metadata, "thoughtSignature");
      const google = thoughtSignature ? { google: { thoughtSignature } } : undefined;
      return [{ ...call, toolName: block.name, ...plus(google) }];
    }
    case "web_search_tool_result": {
      const output = {
        type: server?.isError ? "error-json" : "json",
        value: block.content as never,
      } as const;
      return [{ type: "tool-result", toolCallId: block.tool_use_id, toolName, output, ...plus() }];
    }
    default:
      return [];
  }
}
