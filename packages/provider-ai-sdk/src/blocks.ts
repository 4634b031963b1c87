import type {
  LanguageModelV3File,
  LanguageModelV3ToolCall,
  LanguageModelV3ToolResult,
} from "@ai-sdk/provider";
import type { ContentBlock } from "@vellumai/plugin-api";
import { type CallStart, callBlock, findText, type Metadata, parseArguments } from "@vellumai/provider-kit";
import { type Dialect, SERVER_TOOL } from "./dialect.js";

/** Text or reasoning, gathered from its deltas. */
export interface Passage {
  type: "text" | "reasoning";
  text: string;
  providerMetadata?: Metadata;
}

/** Only a call for the runtime has a `start`. The rest were run by the vendor. */
type Call = LanguageModelV3ToolCall & { start?: CallStart };

/** A finished part of a reply. */
export type Piece = Passage | Call | LanguageModelV3ToolResult | LanguageModelV3File;

type FileData = LanguageModelV3File["data"];

export function toBlocks(piece: Piece, dialect: Dialect): ContentBlock[] {
  const metadata = piece.providerMetadata;
  switch (piece.type) {
    case "text":
      return piece.text ? [{ type: "text", text: piece.text, ...stored(metadata) }] : [];
    case "reasoning":
      return toThinking(piece);
    case "tool-call": {
      const { toolCallId: id, toolName: name, start } = piece;
      if (start) return [callBlock(start, piece.input, stored(metadata).providerMetadata)];
      const { input } = parseArguments(piece.input);
      const origin = { [SERVER_TOOL]: { api: dialect.api, toolName: name } };
      return [{ type: "server_tool_use", id, name, input, ...stored({ ...metadata, ...origin }) }];
    }
    case "tool-result": {
      if (piece.preliminary) return [];
      const { toolCallId, toolName, isError, result } = piece;
      const rest = stored({ ...metadata, [SERVER_TOOL]: { api: dialect.api, toolName, isError } });
      return [{ type: "web_search_tool_result", tool_use_id: toolCallId, content: asJson(result), ...rest }];
    }
    case "file":
      return toMedia(piece, dialect);
  }
}

function toThinking({ text, providerMetadata: metadata }: Passage): ContentBlock[] {
  // The block's own fields hold Anthropic's proofs, so they are not stored twice.
  const { signature: _signature, redactedData: _redactedData, ...anthropic } = metadata?.anthropic ?? {};
  const rest = stored({ ...metadata, anthropic });
  const data = findText(metadata, "redactedData");
  if (data !== undefined) return [{ type: "redacted_thinking", data, ...rest }];
  return [{ type: "thinking", thinking: text, signature: findText(metadata, "signature") ?? "", ...rest }];
}

function toMedia(file: LanguageModelV3File, { isV4 }: Dialect): ContentBlock[] {
  const { data, url } = isV4
    ? (file.data as unknown as { data?: FileData; url?: URL })
    : { ...file, url: "" };
  if (data === undefined) return [{ type: "text", text: String(url) }];
  const base64 = typeof data === "string" ? data : Buffer.from(data).toString("base64");
  const source = { type: "base64", media_type: file.mediaType, data: base64 } as const;
  const type = file.mediaType.startsWith("image/") ? "image" : "file";
  return [{ type, source, ...stored(file.providerMetadata) }];
}

/** The `providerMetadata` field as it will come back from a store, or nothing if it would be empty. */
function stored(metadata: Metadata): { providerMetadata?: Metadata } {
  if (!metadata) return {};
  const vendors = Object.entries(asJson(metadata)).filter(([, data]) => Object.keys(data ?? {}).length > 0);
  return vendors.length > 0 ? { providerMetadata: Object.fromEntries(vendors) } : {};
}

function asJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value ?? null));
}
