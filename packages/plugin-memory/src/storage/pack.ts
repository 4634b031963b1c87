import { ANALYSIS_VERSION, analyze } from "../text/analyze.js";
import type { KeptMemory, Row } from "./records.js";

/**
 * Memories of one conversation as they are stored: in columns, and already analysed, because a restart
 * reads all of a user's before it can recall any.
 */
export type Pack = {
  readonly conversationId: string | null;
  readonly ids: readonly string[];
  readonly turnIds: readonly (string | null)[];
  readonly speakers: readonly string[];
  readonly times: readonly number[];
  readonly texts: readonly string[];
  /** Base64 of 32-bit integers: the version, then each text's traits, term count and terms. */
  readonly analysis: string;
};

export function pack(conversationId: string | null, rows: readonly Row[]): Pack {
  const texts = rows.map(({ text }) => text);
  return {
    conversationId,
    ids: rows.map(({ id }) => id),
    turnIds: rows.map(({ turnId }) => turnId),
    speakers: rows.map(({ speaker }) => speaker),
    times: rows.map(({ at }) => at),
    texts,
    analysis: Buffer.from(analyzeAll(texts).buffer).toString("base64"),
  };
}

function analyzeAll(texts: readonly string[]): Int32Array {
  const numbers = [ANALYSIS_VERSION];
  for (const { terms, traits } of texts.map(analyze)) {
    numbers.push(traits, terms.length);
    for (const term of terms) numbers.push(term);
  }
  return new Int32Array(numbers);
}

export interface Source {
  readonly pack: Pack;
  readonly journalKey: string | null;
  readonly tiedTo: string | null;
}

/** Visits each memory with its traits, and the stretch of `terms` that is its own. */
export function unpack(
  { pack, journalKey, tiedTo }: Source,
  visit: (memory: KeptMemory, traits: number, terms: Int32Array, from: number, to: number) => void,
): void {
  const { conversationId, ids, turnIds, speakers, times, texts } = pack;
  const bytes = Buffer.from(pack.analysis, "base64");
  const stored = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const numbers = stored[0] === ANALYSIS_VERSION ? stored : analyzeAll(texts);
  for (let i = 0, to = 1; i < ids.length; i++) {
    const from = to + 2;
    to = from + (numbers[from - 1] as number);
    const memory = {
      id: ids[i],
      conversationId,
      turnId: turnIds[i],
      speaker: speakers[i],
      at: times[i],
      text: texts[i],
      journalKey,
      tiedTo,
    };
    visit(memory as KeptMemory, numbers[from - 2] as number, numbers, from, to);
  }
}

/** The pack without the memories that match; the same object if none does. */
export function without(before: Pack, matches: (row: Row) => boolean): Pack {
  const rows: Row[] = [];
  unpack({ pack: before, journalKey: null, tiedTo: null }, (row) => {
    if (!matches(row)) rows.push(row);
  });
  return rows.length === before.ids.length ? before : pack(before.conversationId, rows);
}
