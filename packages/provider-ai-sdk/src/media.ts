import type { LanguageModelV3FilePart, LanguageModelV3TextPart } from "@ai-sdk/provider";
import type { FileContent, ImageContent } from "@vellumai/plugin-api";
import type { Dialect } from "./dialect.js";
import { merge } from "./metadata.js";

export type UserPart = LanguageModelV3TextPart | LanguageModelV3FilePart;

const TEXTUAL = /^text\/|[/+](json|xml|yaml|x-yaml|toml|javascript|sql|x-ndjson)$/;
const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** Media that a vendor refuses would fail every later request too, so it is sent as words instead. */
export function mediaPart(block: ImageContent | FileContent, dialect: Dialect): UserPart {
  const { source } = block;
  const mediaType = source.media_type.replace(/;.*/s, "").trim().toLowerCase().replace("/jpg", "/jpeg");
  const extracted = block.type === "file" ? block.extracted_text : undefined;
  const data = source.type === "base64" ? source.data : "";
  // Few servers that speak OpenAI's protocol take documents.
  const prefersText = extracted !== undefined && dialect.family === "openai";

  if (data && !prefersText && isReadable(mediaType, dialect)) {
    return {
      type: "file",
      mediaType,
      data: dialect.isV4 ? ({ type: "data", data } as never) : data,
      filename: source.filename,
      providerOptions: merge(block.providerMetadata),
    };
  }
  const label = `Attachment ${JSON.stringify({ name: source.filename, type: mediaType })}`;
  const isTextual = data && TEXTUAL.test(mediaType);
  const text = extracted ?? (isTextual ? decode(Buffer.from(data, "base64")) : undefined);
  return { type: "text", text: text === undefined ? `[${label} cannot be shown.]` : `[${label}]\n${text}` };
}

/** The same part, in the form that it takes inside a tool result. */
export function resultPart(part: UserPart, dialect: Dialect): object {
  if (part.type === "text" || dialect.isV4) return part;
  return { ...part, type: part.mediaType.startsWith("image/") ? "image-data" : "file-data" };
}

function isReadable(mediaType: string, { mediaTypes }: Dialect): boolean {
  return mediaTypes.includes(mediaType) || mediaTypes.includes(mediaType.replace(/\/.*/s, "/*"));
}

function decode(bytes: Buffer): string {
  return new TextDecoder(BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)]).decode(bytes);
}
