import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ContentBlock, ToolExecutionResult } from "@vellumai/plugin-api";

export function toToolResult({ content, structuredContent, isError }: CallToolResult): ToolExecutionResult {
  const blocks = content.map(toBlock);
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const media = blocks.filter((block) => block.type !== "text");
  // A server that gives text beside structured content is meant to say the same in both.
  if (structuredContent !== undefined && !content.some((part) => part.type === "text")) {
    texts.unshift(JSON.stringify(structuredContent));
  }
  return {
    content: texts.join("\n"),
    isError: isError === true,
    ...(media.length > 0 && { contentBlocks: media }),
  };
}

function toBlock(part: CallToolResult["content"][number]): ContentBlock {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "image" || part.type === "audio") return toMedia(part.mimeType, part.data);
  if (part.type === "resource_link") {
    const { uri, name, description } = part;
    return { type: "text", text: `[Link ${JSON.stringify({ uri, name, description })}]` };
  }
  const { resource } = part;
  if ("blob" in resource) return toMedia(resource.mimeType ?? "application/octet-stream", resource.blob);
  return { type: "text", text: `[Resource ${JSON.stringify(resource.uri)}]\n${resource.text}` };
}

function toMedia(mediaType: string, data: string): ContentBlock {
  const source = { type: "base64", media_type: mediaType, data } as const;
  return { type: mediaType.startsWith("image/") ? "image" : "file", source };
}
