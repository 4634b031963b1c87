import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Base64Source, ContentBlock, ToolExecutionResult } from "@vellumai/plugin-api";

type Part = CallToolResult["content"][number];

/** A shorter string may be equal to another by chance, and costs little to repeat. */
const MIN_REPEAT_CHARS = 64;

/** Servers often send the same data as text, as an attachment and as `structuredContent`. It is passed on once. */
export function toToolResult({ content, structuredContent, isError }: CallToolResult): ToolExecutionResult {
  const media = new Map<string, Base64Source>();
  const attach = (part: unknown): boolean => {
    const source = mediaIn(part);
    if (source) media.set(source.data, source);
    return source !== undefined;
  };
  const texts = content.flatMap((part) => (attach(part) ? [] : [textOf(part)]));

  if (structuredContent !== undefined) {
    const said = new Set(texts);
    const json = JSON.stringify(structuredContent, (_key, value: unknown) => {
      attach(value);
      const isRepeat = typeof value === "string" && value.length >= MIN_REPEAT_CHARS && said.has(value);
      return isRepeat ? "[the text above]" : value;
    });
    if (!isRepeatOf(structuredContent, content)) texts.push(json);
  }
  const blocks = [...media.values()].map(
    (source): ContentBlock => ({ type: source.media_type.startsWith("image/") ? "image" : "file", source }),
  );
  const long = [...media.keys()].filter((data) => data.length >= MIN_REPEAT_CHARS);
  return {
    content: long.reduce((text, data) => text.replaceAll(data, "[attached]"), texts.join("\n")),
    isError: isError === true,
    ...(blocks.length > 0 && { contentBlocks: blocks }),
  };
}

/** Server libraries wrap whatever is no object in one field, such as `result` or `content`. */
function isRepeatOf(structured: unknown, parts: readonly Part[]): boolean {
  const fields = Object.values(structured ?? {});
  const forms = fields.length === 1 ? [structured, fields[0]] : [structured];
  const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
  const parsed = texts.map(parse);
  const said = [...texts, ...parsed, ...(parts.length > 0 ? [parts, texts, parsed] : [])];
  return forms.some((form) => said.some((one) => isDeepStrictEqual(form, one)));
}

/** The bytes of a content part, wherever in the result it stands. */
function mediaIn(part: unknown): Base64Source | undefined {
  const { type, data, mimeType, resource } = Object(part);
  if (type === "resource") return sourceOf(resource?.blob, resource?.mimeType ?? "application/octet-stream");
  return type === "image" || type === "audio" ? sourceOf(data, mimeType) : undefined;
}

function sourceOf(data: unknown, mediaType: unknown): Base64Source | undefined {
  if (typeof data !== "string" || typeof mediaType !== "string" || /[^\w+/=\s-]/.test(data)) return undefined;
  return { type: "base64", media_type: mediaType, data };
}

function textOf(part: Part): string {
  if (part.type === "text") return part.text;
  if (part.type === "resource_link") {
    const { uri, name, description } = part;
    return `[Link ${JSON.stringify({ uri, name, description })}]`;
  }
  if (part.type !== "resource" || !("text" in part.resource)) return `[Unreadable ${part.type}]`;
  return `[Resource ${JSON.stringify(part.resource.uri)}]\n${part.resource.text}`;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function failure(content: string): ToolExecutionResult {
  return { content, isError: true };
}
