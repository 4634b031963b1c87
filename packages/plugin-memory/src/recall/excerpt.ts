import { analyze } from "../text/analyze.js";
import { isVague } from "../text/terms.js";
import { tokensIn } from "./block.js";

/** A sentence or a line, or else a short stretch that ends between words if it can. */
const PIECE = /.{1,120}?(?:[.!?]\s+|[。\uff01\uff1f\n]|$)|.{1,120}\s|.{1,40}/gsu;

/** Part of a text, by the offsets of its start and end. */
export type Stretch = readonly [from: number, to: number];

/** All of the text if it fits, or else the stretch that holds most of the query. Null if nothing fits. */
export function excerpt(text: string, queryTerms: ReadonlySet<number>, maxTokens: number): Stretch | null {
  if (tokensIn(text) <= maxTokens) return [0, text.length];
  const pieces = [...text.matchAll(PIECE)].map(({ 0: piece, index }) => ({
    index,
    tokens: tokensIn(piece),
    terms: analyze(piece).terms.filter((term) => queryTerms.has(term)),
  }));
  const counts = new Map<number, number>();
  for (const term of pieces.flatMap(({ terms }) => terms)) counts.set(term, (counts.get(term) ?? 0) + 1);

  let best = { from: 0, to: 0, score: -1 };
  pieces.forEach(({ terms }, from) => {
    if (from > 0 && terms.length === 0) return;
    const held = new Set<number>();
    let room = maxTokens - tokensIn("……");
    let to = from;
    for (let next = pieces[to]; next && next.tokens <= room; next = pieces[++to]) {
      room -= next.tokens;
      for (const term of next.terms) held.add(term);
    }
    let score = 0;
    for (const term of held) score += (isVague(term) ? 0.3 : 1) / Math.sqrt(counts.get(term) ?? 1);
    // Of equals, the later leaves more room for what follows its match.
    if (to > from && (score > best.score || (score === best.score && from < best.to))) {
      best = { from, to, score };
    }
  });
  const stretch = [pieces[best.from]?.index ?? 0, pieces[best.to]?.index ?? text.length] as const;
  return /\S/.test(text.slice(...stretch)) ? stretch : null;
}
