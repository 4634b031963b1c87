import { parse, schemas } from "./input.js";
import { Corpus } from "./ranking/corpus.js";
import { type Hit, rank } from "./ranking/rank.js";
import { analyze } from "./text/analyze.js";

export interface IndexedText {
  id: string;
  /** Texts of one conversation, added in order, speak for their neighbours. */
  conversationId?: string | null;
  speaker?: string;
  text: string;
  /** Epoch milliseconds. */
  at: number;
}

export interface IndexSearchOptions {
  /** 10 by default. */
  limit?: number;
}

export interface ExplainedMatch {
  id: string;
  score: number;
  /** Whether the plugin would offer it unasked. */
  isRelevant: boolean;
  /** What the score is a weighted sum of. */
  signals: Record<string, number>;
}

/** The plugin's lexical ranking, with no runtime or store. */
export interface MemoryIndex {
  /** Replaces any text with the same id. */
  add(item: IndexedText): void;
  /** False if there was no such text. */
  remove(id: string): boolean;
  /** Best first. "Yesterday" is counted from the newest text. */
  search(query: string, options?: IndexSearchOptions): { id: string; score: number }[];
  /** The same results, with their reasons. */
  explain(query: string, options?: IndexSearchOptions): ExplainedMatch[];
}

export function createMemoryIndex(): MemoryIndex {
  const corpus = new Corpus();
  const find = (query: string, options: IndexSearchOptions | undefined, explain: boolean): Hit[] =>
    rank(corpus, parse(schemas.text, query, "query"), {
      limit: parse(schemas.limit, options?.limit, "limit") ?? 10,
      now: corpus.newestAt,
      explain,
    });
  return {
    add(item) {
      const { id, conversationId, speaker, text, at } = parse(schemas.indexed, item, "item");
      const memory = { id, conversationId: conversationId ?? null, speaker, text, at };
      corpus.remove(id);
      corpus.add(
        memory,
        analyze(text),
        { memoryAt: () => memory, bytesAt: () => Buffer.byteLength(text) },
        0,
      );
    },
    remove: (id) => corpus.remove(id),
    search: (query, options) =>
      find(query, options, false).map(({ memory, score }) => ({ id: memory.id, score })),
    explain: (query, options) =>
      find(query, options, true).map(({ memory, score, isRelevant, signals = {} }) => ({
        id: memory.id,
        score,
        isRelevant,
        signals,
      })),
  };
}
