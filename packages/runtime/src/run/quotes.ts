import type { ContentBlock } from "@vellumai/plugin-api";
import { dispatch } from "../hooks/dispatch.js";
import { mapBlocks } from "../log/message.js";
import { erased, isQuote, type Quote, restored } from "../log/quotes.js";
import type { Run } from "./run.js";

/** Runs `restore-quotes`. A quote gets its text back, or leaves the model history if no plugin gives it. */
export async function restoreQuotes(run: Run): Promise<void> {
  const { history } = run;
  const quotes: Quote[] = [];
  for (const { content } of history.messages)
    for (const block of content) if (isQuote(block)) quotes.push(block);
  if (quotes.length === 0) return;

  const { values } = await dispatch(run, "restore-quotes", {
    sources: Object.freeze(quotes.map(({ quoteOf }) => quoteOf)),
    texts: Object.freeze(quotes.map(() => null)),
  });
  const filled = new Map<ContentBlock, ContentBlock>();
  const gone = new Set<ContentBlock>();
  for (const [at, quote] of quotes.entries()) {
    const text = values.texts[at];
    const whole = text ? restored(quote, text) : null;
    if (!whole) gone.add(quote);
    else if (whole !== quote) filled.set(quote, whole);
  }
  if (filled.size > 0) run.state.apply({ type: "quotes_restored", wholes: filled });
  if (gone.size === 0) return;
  const rest = mapBlocks(history.messages, (block) => (gone.has(block) ? erased(block as Quote) : block));
  run.edit(rest, null, "restore-quotes");
}
