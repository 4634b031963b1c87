import type { Hit } from "../ranking/rank.js";
import { analyze } from "../text/analyze.js";
import { utcOffset } from "../text/dates.js";
import { endsOf } from "../text/intent.js";
import { labelFor, lineFor, quotedText, tokensIn, wrap } from "./block.js";
import { current, isReply } from "./currency.js";
import { excerpt, type Stretch } from "./excerpt.js";
import { type Quote, type Recalled, recalledFrom } from "./quotes.js";

/** Less room than this is not worth an excerpt. */
const MIN_EXCERPT_TOKENS = 45;
/** Some hits turn out not to fit, or to repeat a line. */
const SPARE = 2;

export interface Budget {
  readonly maxTokens: number;
  readonly maxMemories: number;
}

export interface Selection extends Recalled {
  /** Empty if nothing was chosen. */
  readonly chosen: readonly Hit[];
}

interface Choice {
  /** Whether the model has this text already. */
  readonly isVisible?: (text: string) => boolean;
  /** For the tools: every copy of a text, each with its id. */
  readonly withIds?: boolean;
}

/** Fills a block with the newest word on the subject and then the best hits, and lists them oldest first. */
export function select(
  found: readonly Hit[],
  query: string,
  budget: Budget,
  { isVisible, withIds = false }: Choice,
): Selection {
  const { hits: distinct, newest } = current(found, query, budget.maxMemories + SPARE);
  const hits = withIds ? found : distinct;
  const stretches = new Map<Hit, Stretch>();
  const texts = new Set<string>();
  const share = budget.maxTokens / Math.min(hits.length, withIds ? 10 : 4);
  const offset = utcOffset();
  let room = budget.maxTokens - tokensIn(wrap([], offset));
  let terms: Set<number> | undefined;
  for (const hit of new Set(newest ? [newest, ...hits] : hits)) {
    if (stretches.size >= budget.maxMemories) break;
    if (hit.isSeen) continue;
    const { text } = hit.memory;
    const label = labelFor(hit.memory, { withId: withIds, isNewest: hit === newest });
    const cost = (stretch: Stretch): number => tokensIn(`${lineFor(label, text, stretch)}\n`);
    const available = Math.min(room - cost([0, 0]), Math.max(share, MIN_EXCERPT_TOKENS));
    let stretch: Stretch | null = [0, text.length];
    if (tokensIn(text) > available) {
      if (available < MIN_EXCERPT_TOKENS) continue;
      terms ??= new Set(analyze(endsOf(query)).terms);
      stretch = excerpt(text, terms, available);
    }
    // Escapes lengthen a text, by six times at worst.
    for (let tokens = available * 0.8; stretch && cost(stretch) > room; tokens *= 0.8) {
      stretch = excerpt(text, terms ?? new Set(), tokens);
    }
    const quoted = stretch ? quotedText(text, stretch) : "";
    if (!stretch || isVisible?.(quoted) || (!withIds && texts.has(quoted))) continue;
    texts.add(quoted);
    stretches.set(hit, stretch);
    room -= cost(stretch);
  }
  const inOrder = [...stretches].sort(
    ([a], [b]) => a.memory.at - b.memory.at || Number(isReply(a)) - Number(isReply(b)),
  );
  const quote: Quote = {
    memories: inOrder.map(([{ memory }, stretch]) => [memory.id, ...stretch]),
    newest: newest?.memory.id ?? null,
    withIds,
    offset,
  };
  const memories = inOrder.map(([{ memory }]) => memory);
  return { chosen: [...stretches.keys()], ...recalledFrom(quote, memories) };
}
