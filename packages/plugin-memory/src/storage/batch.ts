import { ANALYSIS_VERSION, analyze } from "../text/analyze.js";
import type { IndexedMemory, MemoryRecord } from "./records.js";

const OFFSET_BYTES = 4;

/** Memories of one conversation as they are stored: already analysed, since a restart reads all of a user's. */
export type Batch = {
  readonly conversationId: string | null;
  readonly size: number;
  /** The time of its first memory. */
  readonly startsAt: number;
  /** Each once. */
  readonly speakers: readonly string[];
  /** Base64 of 64-bit floats: each memory's time, and its speaker's place in `speakers`. */
  readonly origins: string;
  /** Base64 of each memory's id, turn id and text: where each starts and the last ends, and then their UTF-8. */
  readonly strings: string;
  /** Base64 of 32-bit integers: the version, then each text's traits, term count and terms. */
  readonly analysis: string;
};

export interface StoredBatch extends Pick<IndexedMemory, "journalKey" | "tiedTo"> {
  readonly batch: Batch;
}

export function encodeBatch(conversationId: string | null, records: readonly MemoryRecord[]): Batch {
  const speakers = [...new Set(records.map(({ speaker }) => speaker))];
  const strings = records.flatMap(({ id, turnId, text }) => [id, turnId ?? "", text]);
  const offsets = [OFFSET_BYTES * (strings.length + 1)];
  const parts = strings.map((string) => Buffer.from(string));
  for (const { length } of parts) offsets.push((offsets.at(-1) as number) + length);
  return {
    conversationId,
    size: records.length,
    startsAt: records[0]?.at ?? 0,
    speakers,
    origins: encode(new Float64Array(records.flatMap(({ at, speaker }) => [at, speakers.indexOf(speaker)]))),
    strings: Buffer.concat([Buffer.from(new Int32Array(offsets).buffer), ...parts]).toString("base64"),
    analysis: encode(analyzeAll(records)),
  };
}

function encode({ buffer }: Int32Array | Float64Array): string {
  return Buffer.from(buffer).toString("base64");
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

export function memoriesIn({ batch, journalKey, tiedTo }: StoredBatch): IndexedMemory[] {
  const { conversationId, size, speakers } = batch;
  const [origins, strings] = [Buffer.from(batch.origins, "base64"), Buffer.from(batch.strings, "base64")];
  const offsetOf = (index: number): number => strings.readUInt32LE(OFFSET_BYTES * index);
  const stringAt = (index: number): string => strings.toString("utf8", offsetOf(index), offsetOf(index + 1));
  return Array.from({ length: size }, (_, i) => ({
    id: stringAt(3 * i),
    turnId: stringAt(3 * i + 1) || null,
    text: stringAt(3 * i + 2),
    at: origins.readDoubleLE(16 * i),
    speaker: speakers[origins.readDoubleLE(16 * i + 8)] as string,
    conversationId,
    journalKey,
    tiedTo,
  }));
}

/** Visits each memory with its traits, and the stretch of `terms` that is its own. */
export function decodeBatch(
  source: StoredBatch,
  visit: (memory: IndexedMemory, traits: number, terms: Int32Array, from: number, to: number) => void,
): void {
  const memories = memoriesIn(source);
  const { buffer, byteOffset, length } = Buffer.from(source.batch.analysis, "base64");
  const stored = new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT);
  const numbers = stored[0] === ANALYSIS_VERSION ? stored : analyzeAll(memories);
  let to = 1;
  for (const memory of memories) {
    const from = to + 2;
    to = from + (numbers[from - 1] as number);
    visit(memory, numbers[from - 2] as number, numbers, from, to);
  }
}

/** The batch without the memories that match; the same object if none does. */
export function without(batch: Batch, matches: (record: MemoryRecord) => boolean): Batch {
  const records = memoriesIn({ batch, journalKey: null, tiedTo: null }).filter((record) => !matches(record));
  return records.length === batch.size ? batch : encodeBatch(batch.conversationId, records);
}
