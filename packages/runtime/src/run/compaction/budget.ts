import { blocksTokens, textTokens } from "../../log/tokens.js";
import type { Run } from "../run.js";

const DEFAULT_OUTPUT_TOKENS = 4_096;
const COMPACT_AT = 0.85;

/** How a run's next request stands against its window, in the provider's tokens. */
interface Budget {
  readonly window: number;
  /** The window, less room for the reply. */
  readonly limit: number;
  /** Where compaction starts. */
  readonly trigger: number;
  /** The system prompt and tools. */
  readonly overhead: number;
  /** The whole request. */
  readonly used: number;
}

export function budgetOf(run: Run): Budget {
  const { state, engine, options } = run;
  // A hook may have routed the last call to a smaller window, and is likely to do so again.
  const route = engine.profiles.resolve(run.state.turn?.profile ?? options.modelProfile);
  const window = route.maxInputTokens;
  const output = options.settings.maxOutputTokens ?? route.settings.maxOutputTokens;
  const limit = window - Math.min(output ?? Math.min(DEFAULT_OUTPUT_TOKENS, window / 8), window / 2);
  const base = run.catalog.tokens + textTokens(run.system.text ?? "");
  // What hooks made of the last request is the best guess, unless the tools have changed since.
  const isLikeLast = state.sent?.tools[0]?.[1] === run.catalog.digest;
  const overhead = (isLikeLast ? (state.sent?.overhead ?? base) : base) * state.tokenScale;
  const used = overhead + state.history.tokens * state.tokenScale;
  return { window, limit, trigger: limit * COMPACT_AT, overhead, used };
}

/** True if the user's message is too large by itself, even without its media, so that no compaction can help. */
export function isPromptOversize(run: Run): boolean {
  const { history } = run;
  const { limit } = budgetOf(run);
  if (history.tokens <= limit) return false;
  const text = history.messages
    .flatMap(({ content }) => content)
    .filter((block) => block.type === "text" && history.markOf(block) === "request");
  return blocksTokens(text) > limit;
}
