import { Best } from "../ranking/best.js";
import type { Corpus } from "../ranking/corpus.js";
import type { Hit, RankOptions } from "../ranking/rank.js";
import type { Memory } from "../types.js";
import { cosine } from "./embedding.js";

/** How far a memory must lie from the average similarity towards a perfect one, to be offered unasked. */
const RELEVANT_CLOSENESS = 0.35;
/** With fewer memories than this, the average says little about how alike the model finds unrelated texts. */
const ENOUGH_FOR_AVERAGE = 5;
/** Reciprocal rank fusion's damping: the larger, the more agreement counts against a first place. */
const DAMPING = 10;

/** The memories nearest in meaning, nearest first. */
export function nearest(
  corpus: Corpus,
  vectors: ReadonlyMap<string, Int8Array>,
  query: Int8Array,
  { limit, isHidden }: RankOptions,
): Hit[] {
  const best = new Best<Memory>(limit);
  let total = 0;
  for (const [id, vector] of vectors) {
    const doc = corpus.get(id);
    const similarity = cosine(query, vector);
    total += similarity;
    if (doc && similarity > 0 && best.wants(similarity) && !isHidden?.(doc.number)) {
      best.add(doc.memory, similarity);
    }
  }
  return best.entries.map(({ item: memory, score }) => {
    const usual = vectors.size < ENOUGH_FOR_AVERAGE ? 0.25 : (total - score) / (vectors.size - 1);
    return { memory, score, held: 0, isRelevant: score > usual + RELEVANT_CLOSENESS * (1 - usual) };
  });
}

/** Merges rankings by place, since their scores have no common scale. */
export function fuse(rankings: readonly (readonly Hit[])[], limit: number): Hit[] {
  const fused = new Map<string, Hit>();
  for (const ranking of rankings) {
    ranking.forEach(({ memory, held, isRelevant }, place) => {
      const other = fused.get(memory.id);
      const score = (other?.score ?? 0) + 1 / (DAMPING + place);
      fused.set(memory.id, {
        memory,
        score,
        held: other?.held ?? held,
        isRelevant: isRelevant || (other?.isRelevant ?? false),
      });
    });
  }
  return [...fused.values()].sort((a, b) => b.score - a.score).slice(0, limit);
}
