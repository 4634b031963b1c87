import type { ContentBlock, MediaSource } from "@vellumai/plugin-api";

const BLOCK_OVERHEAD = 4;
/** Vendors scale large images down to about this. */
const IMAGE_TOKENS = 1_600;
const DOCUMENT_BYTES_PER_TOKEN = 20;

/** V8 answers this without reading a string that it stores at one byte a character. */
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

/** Four ASCII characters to a token, and about one Chinese or Japanese character. */
export function textTokens(text: string): number {
  const extraBytes = BEYOND_LATIN_1.test(text) ? Buffer.byteLength(text) - text.length : 0;
  return Math.ceil(text.length / 4 + extraBytes * 0.4);
}

/** Punctuation makes JSON denser than prose. */
export function jsonTokens(value: unknown): number {
  return Math.ceil(textTokens(JSON.stringify(value)) * 1.33);
}

export function blockTokens(block: ContentBlock): number {
  // A stored quote counts as the text that it stands for.
  return (block as { unstored?: { tokens: number } }).unstored?.tokens ?? BLOCK_OVERHEAD + bodyTokens(block);
}

export function blocksTokens(blocks: readonly ContentBlock[]): number {
  return blocks.reduce((sum, block) => sum + blockTokens(block), 0);
}

function bodyTokens(block: ContentBlock): number {
  switch (block.type) {
    case "text":
      return textTokens(block.text);
    case "thinking":
      return textTokens(block.thinking);
    case "image":
      return IMAGE_TOKENS;
    case "file":
      return block.extracted_text ? textTokens(block.extracted_text) : fileTokens(block.source);
    case "tool_use":
      return textTokens(block.name) + jsonTokens(block.input);
    case "tool_result":
      return textTokens(block.content) + blocksTokens(block.contentBlocks ?? []);
    case "ui_surface":
      return 0;
    default:
      return jsonTokens(block);
  }
}

function fileTokens(source: MediaSource): number {
  const bytes = source.type === "base64" ? source.data.length * 0.75 : source.sizeBytes;
  // A text file is sent as text whatever its type says, and only binary files open with control characters.
  const head = source.type === "base64" ? Buffer.from(source.data.slice(0, 256), "base64") : undefined;
  const isText =
    head &&
    !source.media_type.endsWith("pdf") &&
    head.every((byte) => byte >= 9) &&
    head.indexOf("%PDF") !== 0;
  return Math.ceil(bytes / (isText || source.media_type.startsWith("text/") ? 4 : DOCUMENT_BYTES_PER_TOKEN));
}
