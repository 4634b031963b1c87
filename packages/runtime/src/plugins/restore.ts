import type { Message, TextContent } from "@vellumai/plugin-api";
import { noticeBlock, textBlock, wrapped } from "../log/blocks.js";
import { SEARCH_TOOL } from "../log/deferred-call.js";
import type { Retained } from "../log/retained.js";
import { textTokens } from "../log/tokens.js";
import type { Catalog } from "./catalog.js";
import { definitionsOf } from "./deferred.js";

/**
 * Gives back what compaction took of the kept results and the found tools' definitions. The newest come
 * back whole, as far as `tokens` allows, and the model is told how to get the rest.
 */
export function restoredBlocks(
  retained: Retained,
  messages: readonly Message[],
  catalog: Catalog,
  tokens: number,
): TextContent[] {
  let left = tokens;
  /** Those that fit in what is left, newest first, and then the others. */
  const sort = <Item>(items: readonly Item[], sizeOf: (item: Item) => number): [Item[], Item[]] => {
    const whole = items.toReversed().filter((item) => {
      const fits = sizeOf(item) <= left;
      if (fits) left -= sizeOf(item);
      return fits;
    });
    return [whole, items.filter((item) => !whole.includes(item))];
  };
  const stillThere = new Set(
    messages.flatMap(({ content }) => content.map((block) => block.type === "tool_result" && block.content)),
  );
  const missing = retained.results.filter(({ text }) => !stillThere.has(text));
  const [results, lostResults] = sort(missing, ({ text }) => textTokens(text));
  const [tools, lostTools] = sort(catalog.deferred(retained.tools), (tool) => tool.tokens);

  const blocks = results
    .reverse()
    .map(({ tool, text }) => textBlock(wrapped("earlier_tool_result", `From ${tool}:\n${text}`)));
  if (tools.length > 0) blocks.push(textBlock(definitionsOf(tools)));
  const sources = [...new Set(lostResults.map(({ tool }) => tool))].join(", ");
  if (sources)
    blocks.push(noticeBlock(`Earlier results of ${sources} no longer fit. Call again if need be.`));
  const names = lostTools.map(({ info }) => info.name).join(", ");
  if (names)
    blocks.push(noticeBlock(`You also found ${names}. ${SEARCH_TOOL} gives their definitions again.`));
  return blocks;
}
