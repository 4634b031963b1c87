import type { Message, TextContent } from "@vellumai/plugin-api";
import { noticeBlock, textBlock, wrapped } from "../../log/blocks.js";
import { textTokens } from "../../log/tokens.js";
import { definitionsOf, SEARCH_TOOL } from "../../plugins/deferred.js";
import type { Run } from "../run.js";

/**
 * Gives back what compaction took of the kept results and the found tools' definitions. The newest come
 * back whole, as far as `tokens` allows, and the model is told how to get the rest.
 */
export function restoredBlocks(run: Run, messages: readonly Message[], tokens: number): TextContent[] {
  let left = tokens;
  /** Those that fit in what is left, newest first, and then the others. */
  const fit = <Item>(items: readonly Item[], sizeOf: (item: Item) => number): [Item[], Item[]] => {
    const whole = items.toReversed().filter((item) => {
      const fits = sizeOf(item) <= left;
      if (fits) left -= sizeOf(item);
      return fits;
    });
    return [whole, items.filter((item) => !whole.includes(item))];
  };
  const { retained } = run.state;
  const present = messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result");
  const missing = retained.results.filter(({ text }) => !present.some(({ content }) => content === text));
  const [results, lostResults] = fit(missing, ({ text }) => textTokens(text));
  const [tools, lostTools] = fit(run.catalog.deferred(retained.tools), (tool) => tool.tokens);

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
