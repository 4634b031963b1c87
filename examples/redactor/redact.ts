import type { ContentBlock } from "@vellumai/plugin-api";

// The look-behinds start a match only at the start of a word, which keeps the search linear.
const SECRETS = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<![\w-])sk-[\w-]{16,}/g;

export function redact(text: string): string {
  return text.replace(SECRETS, "[redacted]");
}

/** Edits the text blocks in place. */
export function redactBlocks(blocks: ContentBlock[]): void {
  for (const block of blocks) if (block.type === "text") block.text = redact(block.text);
}
