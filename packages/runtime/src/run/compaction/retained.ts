import type { Message, TextContent } from "@vellumai/plugin-api";
import { noticeBlock, textBlock, wrapped } from "../../log/blocks.js";
import { textTokens } from "../../log/tokens.js";
import { definitionsOf, SEARCH_TOOL } from "../../plugins/deferred.js";
import type { Run } from "../run.js";

/**
 * Gives back what compaction took of the kept results and the found tools' definitions. The newest come
 * back whole, as far as `tokens` allows, and the model is told how to get the rest.
 */
export function restoredBlocks(
  { state, catalog }: Run,
  messages: readonly Message[],
  tokens: number,
): TextContent[] {
  let left = tokens;
  const take = (size: number): boolean => {
    const fits = size <= left;
    if (fits) left -= size;
    return fits;
  };
  const present = messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result");
  const missing = state.retained.results.filter(
    ({ text }) => !present.some(({ content }) => content === text),
  );
  const results = missing.toReversed().filter(({ text }) => take(textTokens(text)));
  const found = catalog.deferred(state.retained.tools);
  const tools = found.toReversed().filter((tool) => take(tool.tokens));

  const texts = results
    .toReversed()
    .map(({ tool, text }) => wrapped("earlier_tool_result", `From ${tool}:\n${text}`));
  const blocks = texts.concat(tools.length > 0 ? definitionsOf(tools) : []).map(textBlock);
  const sources = [...new Set(missing.flatMap((each) => (results.includes(each) ? [] : each.tool)))].join(
    ", ",
  );
  if (sources)
    blocks.push(noticeBlock(`Earlier results of ${sources} no longer fit. Call again if need be.`));
  const names = found.flatMap((tool) => (tools.includes(tool) ? [] : tool.info.name)).join(", ");
  if (names)
    blocks.push(noticeBlock(`You also found ${names}. ${SEARCH_TOOL} gives their definitions again.`));
  return blocks;
}
