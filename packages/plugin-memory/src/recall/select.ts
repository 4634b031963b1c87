import { endsOf } from "../ranking/query.js";
import type { Hit } from "../ranking/rank.js";
import { analyze } from "../text/analyze.js";
import { lineFor, tokensIn, wrap } from "./block.js";
import { excerpt } from "./excerpt.js";

/** Less room than this is not worth an excerpt. */
const MIN_EXCERPT_TOKENS = 45;

export interface Budget {
  readonly maxTokens: number;
  readonly maxMemories: number;
}

export interface Selection {
  /** Empty if nothing was chosen. */
  readonly chosen: readonly Hit[];
  readonly block: string;
}

interface Choice {
  /** Whether the model has this text already. */
  readonly isVisible?: (text: string) => boolean;
  /** For the tools: every copy of a text, each with its id. */
  readonly withIds?: boolean;
}

/** Fills a block from the best hit down, and lists the chosen oldest first, so that a correction comes last. */
export function select(
  hits: readonly Hit[],
  query: string,
  budget: Budget,
  { isVisible, withIds }: Choice,
): Selection {
  const lines = new Map<Hit, string>();
  const texts = new Set<string>();
  const share = budget.maxTokens / Math.min(hits.length, withIds ? 10 : 4);
  let room = budget.maxTokens - tokensIn(wrap([]));
  let terms: Set<number> | undefined;
  for (const hit of hits) {
    if (lines.size >= budget.maxMemories) break;
    const { memory } = hit;
    const line = (text: string): string => lineFor(memory, text, withIds ? memory.id : undefined);
    const available = Math.min(room - tokensIn(`${line("")}\n`), Math.max(share, MIN_EXCERPT_TOKENS));
    let { text } = memory;
    if (tokensIn(text) > available) {
      if (available < MIN_EXCERPT_TOKENS) continue;
      terms ??= new Set(analyze(endsOf(query)).terms);
      text = excerpt(text, terms, available);
    }
    // Escapes lengthen a text, by six times at worst.
    for (let tokens = available * 0.8; tokensIn(`${line(text)}\n`) > room && text; tokens *= 0.8) {
      text = excerpt(memory.text, terms ?? new Set(), tokens);
    }
    if (!text || isVisible?.(text) || (!withIds && texts.has(text))) continue;
    texts.add(text);
    lines.set(hit, line(text));
    room -= tokensIn(`${line(text)}\n`);
  }
  const inOrder = [...lines].sort(([a], [b]) => a.memory.at - b.memory.at || isReply(a) - isReply(b));
  return { chosen: [...lines.keys()], block: wrap(inOrder.map(([, line]) => line)) };
}

function isReply({ memory }: Hit): number {
  return Number(memory.speaker === "assistant");
}
