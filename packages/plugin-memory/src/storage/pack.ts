import { ANALYSIS_VERSION, analyze } from "../text/analyze.js";
import { PackedMemory } from "./packed-memory.js";
import type { KeptMemory, Row } from "./records.js";
import { Strings } from "./strings.js";

/**
 * Memories of one conversation as they are stored. A restart reads all of a user's before it can recall
 * any, so they are already analysed, and in a few long ASCII strings, which a store reads quickest.
 */
export type Pack = {
  readonly conversationId: string | null;
  readonly size: number;
  /** The time of its first memory. */
  readonly startsAt: number;
  /** Each once. */
  readonly speakers: readonly string[];
  /** Base64 of 64-bit floats: each memory's time, and its speaker's place in `speakers`. */
  readonly origins: string;
  /** `Strings`: each memory's id, turn id and text. */
  readonly strings: string;
  /** Base64 of 32-bit integers: the version, then each text's traits, term count and terms. */
  readonly analysis: string;
};

export function pack(conversationId: string | null, rows: readonly Row[]): Pack {
  const speakers = [...new Set(rows.map(({ speaker }) => speaker))];
  return {
    conversationId,
    size: rows.length,
    startsAt: rows[0]?.at ?? 0,
    speakers,
    origins: encode(new Float64Array(rows.flatMap(({ at, speaker }) => [at, speakers.indexOf(speaker)]))),
    strings: Strings.encode(rows.flatMap(({ id, turnId, text }) => [id, turnId ?? "", text])),
    analysis: encode(analyzeAll(rows)),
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

function analyzeAll(rows: readonly Row[]): Int32Array {
  const numbers = [ANALYSIS_VERSION];
  for (const { text } of rows) {
    const { terms, traits } = analyze(text);
    numbers.push(traits, terms.length);
    for (const term of terms) numbers.push(term);
  }
  return new Int32Array(numbers);
}

/** No fewer than the terms that it holds. */
export function termsIn({ analysis }: Pack): number {
  return Math.ceil((analysis.length * 3) / 16);
}

export interface Source {
  readonly pack: Pack;
  readonly journalKey: string | null;
  readonly tiedTo: string | null;
}

function memoriesIn({ pack, journalKey, tiedTo }: Source): KeptMemory[] {
  const { conversationId, size, speakers } = pack;
  const bytes = Math.ceil(pack.strings.length / size);
  const shared = { conversationId, journalKey, tiedTo, bytes, strings: new Strings(pack.strings) };
  const origins = decode<Float64Array>(pack.origins, Float64Array);
  const memories: KeptMemory[] = [];
  for (let i = 0; i < size; i++) {
    const speaker = speakers[origins[2 * i + 1] as number] as string;
    memories.push(new PackedMemory(shared, 3 * i, speaker, origins[2 * i] as number));
  }
  return memories;
}

/** Visits each memory with its traits, and the stretch of `terms` that is its own. */
export function unpack(
  source: Source,
  visit: (memory: KeptMemory, traits: number, terms: Int32Array, from: number, to: number) => void,
): void {
  const memories = memoriesIn(source);
  const stored = decode<Int32Array>(source.pack.analysis, Int32Array);
  const numbers = stored[0] === ANALYSIS_VERSION ? stored : analyzeAll(memories);
  let to = 1;
  for (const memory of memories) {
    const from = to + 2;
    to = from + (numbers[from - 1] as number);
    visit(memory, numbers[from - 2] as number, numbers, from, to);
  }
}

/** The pack without the memories that match; the same object if none does. */
export function without(before: Pack, matches: (row: Row) => boolean): Pack {
  const rows = memoriesIn({ pack: before, journalKey: null, tiedTo: null }).filter((row) => !matches(row));
  return rows.length === before.size ? before : pack(before.conversationId, rows);
}
