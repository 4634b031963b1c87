import type { ContentBlock, Plugin, PostToolUseContext, UserPromptSubmitContext } from "@vellumai/plugin-api";
import { shortenFiles } from "./files.js";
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

/** Cuts a tool result or an attached text that would crowd the context window, and tells the model so. */
export default function toolTruncate(options: ToolTruncateOptions = {}): Plugin {
  const { share = 0.3, maxChars = 400_000, keep = "head", ...unknown } = options;
  for (const name of Object.keys(unknown)) refuse(name, "is not an option");
  if (!(Number.isFinite(share) && share > 0 && share <= 1)) refuse("share", "must be above 0 and at most 1");
  if (!(Number.isInteger(maxChars) && maxChars >= MIN_CHARS)) {
    refuse("maxChars", `must be a whole number of at least ${MIN_CHARS}`);
  }
  if (keep !== "head" && keep !== "head-and-tail") refuse("keep", 'must be "head" or "head-and-tail"');

  function limitFor(maxInputTokens: number): number {
    return Math.max(MIN_CHARS, Math.min(maxChars, Math.floor(maxInputTokens * CHARS_PER_TOKEN * share)));
  }

  function truncate({ toolResponse: result, maxInputTokens }: PostToolUseContext): void {
    const limit = limitFor(maxInputTokens);
    const texts = shorten([result.content, ...(result.contentBlocks ?? []).map(textOf)], limit, keep);
    if (texts) {
      const [content = "", ...rest] = texts;
      result.content = content;
      result.contentBlocks &&= result.contentBlocks.flatMap((block, index) => withText(block, rest[index]));
    }
    const blocks = shortenFiles(result.contentBlocks ?? [], limit);
    if (blocks) result.contentBlocks = blocks;
  }

  function truncateAttachments(ctx: UserPromptSubmitContext): void {
    // Reading `latestMessages` copies the history, which a message with no file is spared.
    if (!ctx.originalMessages.at(-1)?.content.some(({ type }) => type === "file")) return;
    const window = ctx.host.profiles.find(({ key }) => key === ctx.modelProfileKey)?.maxInputTokens ?? 0;
    const message = ctx.latestMessages.findLast(({ content }) => content.some(({ type }) => type === "file"));
    if (message) message.content = shortenFiles(message.content, limitFor(window)) ?? message.content;
  }

  // A redactor that came after the cut could meet half a secret, and let it through.
  const hooks = { "user-prompt-submit": truncateAttachments, "post-tool-use": truncate };
  return { name: "tool-truncate", order: "last", hooks };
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
