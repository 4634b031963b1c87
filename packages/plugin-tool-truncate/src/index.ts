import type { ContentBlock, Plugin, PostToolUseContext } from "@vellumai/plugin-api";
import { type Keep, shorten } from "./shorten.js";

export interface ToolTruncateOptions {
  /** The part of the context window that one result may fill: 0.3. */
  share?: number;
  /** The most characters in one result, however large the window: 400,000. */
  maxChars?: number;
  /** `head` by default. `head-and-tail` suits logs, whose errors come last. */
  keep?: Keep;
}

const CHARS_PER_TOKEN = 4;
const MIN_CHARS = 2_000;

/** Cuts a tool result that would crowd the context window, and tells the model how to get the rest. */
export default function toolTruncate(options: ToolTruncateOptions = {}): Plugin {
  const { share = 0.3, maxChars = 400_000, keep = "head", ...unknown } = options;
  for (const name of Object.keys(unknown)) refuse(name, "is not an option");
  if (!(Number.isFinite(share) && share > 0 && share <= 1)) refuse("share", "must be above 0 and at most 1");
  if (!(Number.isInteger(maxChars) && maxChars >= MIN_CHARS)) {
    refuse("maxChars", `must be a whole number of at least ${MIN_CHARS}`);
  }
  if (keep !== "head" && keep !== "head-and-tail") refuse("keep", 'must be "head" or "head-and-tail"');

  function truncate({ toolResponse: result, maxInputTokens }: PostToolUseContext): void {
    const shareChars = Math.floor(maxInputTokens * CHARS_PER_TOKEN * share);
    const limit = Math.max(MIN_CHARS, Math.min(maxChars, shareChars));
    const texts = shorten([result.content, ...(result.contentBlocks ?? []).map(textOf)], limit, keep);
    if (!texts) return;

    const [content = "", ...rest] = texts;
    result.content = content;
    result.contentBlocks &&= result.contentBlocks.flatMap((block, index) => withText(block, rest[index]));
  }

  // A redactor that came after the cut could meet half a secret, and let it through.
  return { name: "tool-truncate", order: "last", hooks: { "post-tool-use": truncate } };
}

function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  return block.type === "file" ? (block.extracted_text ?? "") : "";
}

function withText(block: ContentBlock, text = ""): ContentBlock[] {
  if (block.type === "text") return text ? [{ ...block, text }] : [];
  return [block.type === "file" && block.extracted_text ? { ...block, extracted_text: text } : block];
}

function refuse(option: string, problem: string): never {
  throw new TypeError(`tool-truncate: "${option}" ${problem}.`);
}
