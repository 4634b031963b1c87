import { ANALYSIS_VERSION, analyze } from "../text/analyze.js";
import { LazyMemory } from "./lazy-memory.js";
import type { IndexedMemory, MemoryRecord } from "./records.js";
import { StringTable } from "./string-table.js";

/**
 * Memories of one conversation as they are stored. A restart reads all of a user's before it can recall
 * any, so they are already analysed, and in a few long ASCII strings, which a store reads quickest.
 */
export type Batch = {
  readonly conversationId: string | null;
  readonly size: number;
  /** The time of its first memory. */
  readonly startsAt: number;
  /** Each once. */
  readonly speakers: readonly string[];
  /** Base64 of 64-bit floats: each memory's time, and its speaker's place in `speakers`. */
  readonly origins: string;
  /** `StringTable`: each memory's id, turn id and text. */
  readonly strings: string;
  /** Base64 of 32-bit integers: the version, then each text's traits, term count and terms. */
  readonly analysis: string;
};

export function encodeBatch(conversationId: string | null, records: readonly MemoryRecord[]): Batch {
  const speakers = [...new Set(records.map(({ speaker }) => speaker))];
  return {
    conversationId,
    size: records.length,
    startsAt: records[0]?.at ?? 0,
    speakers,
    origins: encode(new Float64Array(records.flatMap(({ at, speaker }) => [at, speakers.indexOf(speaker)]))),
    strings: StringTable.encode(records.flatMap(({ id, turnId, text }) => [id, turnId ?? "", text])),
    analysis: encode(analyzeAll(records)),
  };
}

function encode({ buffer }: Int32Array | Float64Array): string {
  return Buffer.from(buffer).toString("base64");
}

function decode<Numbers>(
  base64: string,
  Kind: { BYTES_PER_ELEMENT: number; new (buffer: ArrayBuffer, start: number, length: number): Numbers },
): Numbers {
  const { buffer, byteOffset, length } = Buffer.from(base64, "base64");
  return new Kind(buffer, byteOffset, length / Kind.BYTES_PER_ELEMENT);
}

function analyzeAll(records: readonly MemoryRecord[]): Int32Array {
  const numbers = [ANALYSIS_VERSION];
  for (const { text } of records) {
    const { terms, traits } = analyze(text);
    numbers.push(traits, terms.length);
    for (const term of terms) numbers.push(term);
  }
  return new Int32Array(numbers);
}

/** No fewer than the terms that it holds. */
export function termsIn({ analysis }: Batch): number {
  return Math.ceil((analysis.length * 3) / 16);
}

export interface StoredBatch {
  readonly batch: Batch;
  readonly journalKey: string | null;
  readonly tiedTo: string | null;
}

function memoriesIn({ batch, journalKey, tiedTo }: StoredBatch): IndexedMemory[] {
  const { conversationId, size, speakers } = batch;
  const bytes = Math.ceil(batch.strings.length / size);
  const shared = { conversationId, journalKey, tiedTo, bytes, strings: new StringTable(batch.strings) };
  const origins = decode<Float64Array>(batch.origins, Float64Array);
  const memories: IndexedMemory[] = [];
  for (let i = 0; i < size; i++) {
    const speaker = speakers[origins[2 * i + 1] as number] as string;
    memories.push(new LazyMemory(shared, 3 * i, speaker, origins[2 * i] as number));
  }
  return memories;
}

export function idsIn(batch: Batch): string[] {
  const strings = new StringTable(batch.strings);
  return Array.from({ length: batch.size }, (_, i) => strings.at(3 * i));
}

/** Visits each memory with its traits, and the stretch of `terms` that is its own. */
export function decodeBatch(
  source: StoredBatch,
  visit: (memory: IndexedMemory, traits: number, terms: Int32Array, from: number, to: number) => void,
): void {
  const memories = memoriesIn(source);
  const stored = decode<Int32Array>(source.batch.analysis, Int32Array);
  const numbers = stored[0] === ANALYSIS_VERSION ? stored : analyzeAll(memories);
  let to = 1;
  for (const memory of memories) {
    const from = to + 2;
    to = from + (numbers[from - 1] as number);
    visit(memory, numbers[from - 2] as number, numbers, from, to);
  }
}

/** The batch without the memories that match; the same object if none does. */
export function without(before: Batch, matches: (record: MemoryRecord) => boolean): Batch {
  const records = memoriesIn({ batch: before, journalKey: null, tiedTo: null }).filter(
    (record) => !matches(record),
  );
  return records.length === before.size ? before : encodeBatch(before.conversationId, records);
}
