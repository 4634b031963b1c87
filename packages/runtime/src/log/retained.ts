/** What a conversation holds on to through compaction. Plain data, oldest first. */
export interface Retained {
  /** The deferred tools that it has found. */
  readonly tools: readonly string[];
  /** The results that their tools asked to keep, as `post-tool-use` left them. */
  readonly results: readonly { readonly tool: string; readonly text: string }[];
}

export const NOTHING_RETAINED: Retained = Object.freeze({ tools: [], results: [] });

const MAX_RESULTS = 50;

/** What is retained again moves to the end. */
export function retain(old: Retained, { tools, results }: Retained): Retained {
  const others = old.results.filter(({ text }) => !results.some((result) => result.text === text));
  return {
    tools: [...old.tools.filter((name) => !tools.includes(name)), ...tools],
    results: [...others, ...results].slice(-MAX_RESULTS),
  };
}
