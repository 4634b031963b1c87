import type { Message, TextContent } from "@vellumai/plugin-api";
import { noticeBlock, textBlock } from "../log/blocks.js";
import { SEARCH_TOOL } from "../log/deferred-call.js";
import type { Retained } from "../log/retained.js";
import { textTokens } from "../log/tokens.js";
import type { Catalog } from "./catalog.js";
import { definitionsOf, wrapped } from "./deferred.js";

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
  const fits = (size: number): boolean => {
    if (size > left) return false;
    left -= size;
    return true;
  };
  const isStillThere = (text: string): boolean =>
    messages.some(({ content }) =>
      content.some((block) => block.type === "tool_result" && block.content === text),
    );

  const results = retained.results.filter(({ text }) => !isStillThere(text));
  const wholeResults = results.toReversed().filter(({ text }) => fits(textTokens(text)));
  const tools = catalog.deferred(retained.tools);
  const wholeTools = tools.toReversed().filter((tool) => fits(tool.tokens));
  const lostResults = new Set(
    results.flatMap((result) => (wholeResults.includes(result) ? [] : result.tool)),
  );
  const lostTools = tools.flatMap((tool) => (wholeTools.includes(tool) ? [] : tool.info.name));

  const blocks = wholeResults
    .toReversed()
    .map(({ tool, text }) => textBlock(wrapped("earlier_tool_result", `From ${tool}:\n${text}`)));
  if (wholeTools.length > 0) blocks.push(textBlock(definitionsOf(wholeTools)));
  if (lostResults.size > 0) {
    blocks.push(
      noticeBlock(`Earlier results of ${[...lostResults].join(", ")} no longer fit. Call again if need be.`),
    );
  }
  if (lostTools.length > 0) {
    blocks.push(
      noticeBlock(`You also found ${lostTools.join(", ")}. ${SEARCH_TOOL} gives their definitions again.`),
    );
  }
  return blocks;
}
