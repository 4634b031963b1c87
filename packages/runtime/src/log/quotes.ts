import type { ContentBlock, JsonObject, Message, TextContent, ToolResultContent } from "@vellumai/plugin-api";
import { digest } from "./ids.js";
import { blockTokens } from "./tokens.js";

/** A block whose text lives elsewhere, so that erasing it there leaves no copy in the log. */
export type Quote = (TextContent | ToolResultContent) & {
  readonly quoteOf: JsonObject;
  /** Set while the block has `NOT_STORED` in place of its text. */
  readonly unstored?: { readonly digest: string; readonly tokens: number };
};

const NOT_STORED = "[Quoted text, which is not stored here.]";
const GONE = "[This result quoted text that has since been erased.]";

export function isQuote(block: ContentBlock): block is Quote {
  return (block.type === "text" || block.type === "tool_result") && block.quoteOf !== undefined;
}

export function storable(message: Message): Message {
  if (!message.content.some(isQuote)) return message;
  const content = message.content.map((block) => (isQuote(block) ? withoutText(block) : block));
  return { ...message, content };
}

export function withoutText(quote: Quote): Quote {
  if (quote.unstored) return quote;
  const unstored = { digest: digest(textIn(quote)), tokens: blockTokens(quote) };
  return { ...withText(quote, NOT_STORED), unstored };
}

/** The quote as the model saw it. Null if `text` is not what it saw, as when a later hook had redacted that. */
export function restored(quote: Quote, text: string): Quote | null {
  const { unstored, ...block } = quote;
  if (!unstored) return quote;
  return digest(text) === unstored.digest ? Object.freeze(withText(block, text)) : null;
}

/** What is left of a quote whose text is gone. A call must keep its result. */
export function erased({ quoteOf: _, unstored: __, ...block }: Quote): ContentBlock | null {
  return block.type === "text" ? null : Object.freeze({ ...block, content: GONE });
}

/** The block as a summary may read it. A summary is stored, so it must not repeat a quote. */
export function unquoted(block: ContentBlock): ContentBlock {
  return isQuote(block) ? Object.freeze(withText(block, NOT_STORED)) : block;
}

/** A hook that rebuilds blocks, as a redactor may, leaves a quote a quote. It is known by its first line. */
export function inheritQuote(block: ContentBlock, old: readonly Quote[]): ContentBlock {
  if (block.type !== "text" || isQuote(block)) return block;
  const origin = old.find((quote) => firstLineOf(textIn(quote)) === firstLineOf(block.text));
  return origin ? { ...block, quoteOf: origin.quoteOf } : block;
}

function firstLineOf(text: string): string | undefined {
  return text.split("\n", 1)[0];
}

function textIn(quote: Quote): string {
  return quote.type === "text" ? quote.text : quote.content;
}

function withText(quote: Quote, text: string): Quote {
  return quote.type === "text" ? { ...quote, text } : { ...quote, content: text };
}
