import type { Analysis, Source } from "../ranking/corpus.js";
import { ANALYSIS_VERSION, analyze } from "../text/analyze.js";
import type { IndexedMemory, MemoryRecord } from "./records.js";

const OFFSET_BYTES = 4;
const ORIGIN_BYTES = 16;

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

/** A batch's memories, which stay bytes until they are read. */
export class BatchReader implements Source<IndexedMemory> {
  readonly conversationId: string | null;
  readonly journalKey: string | null;
  readonly tiedTo: string | null;
  readonly #speakers: readonly string[];
  /** `origins`, and from `#start` on, `strings`. */
  readonly #bytes: Buffer;
  readonly #start: number;

  constructor({ batch, journalKey, tiedTo }: StoredBatch) {
    this.conversationId = batch.conversationId;
    this.journalKey = journalKey;
    this.tiedTo = tiedTo;
    this.#speakers = batch.speakers;
    this.#start = ORIGIN_BYTES * batch.size;
    // Not from Node's pool, where a small buffer would keep its neighbours' bytes alive.
    this.#bytes = Buffer.alloc(this.#start + Buffer.byteLength(batch.strings, "base64"));
    this.#bytes.write(batch.origins, "base64");
    this.#bytes.write(batch.strings, this.#start, "base64");
  }

  memoryAt(place: number): IndexedMemory {
    const at = this.#bytes.readDoubleLE(ORIGIN_BYTES * place);
    const speaker = this.#speakers[this.#bytes.readDoubleLE(ORIGIN_BYTES * place + 8)] as string;
    return new StoredMemory(this, place, this.stringAt(3 * place), speaker, at);
  }

  bytesAt(place: number): number {
    return this.#offsetOf(3 * place + 3) - this.#offsetOf(3 * place + 2);
  }

  stringAt(index: number): string {
    return this.#bytes.toString("utf8", this.#offsetOf(index), this.#offsetOf(index + 1));
  }

  #offsetOf(index: number): number {
    return this.#start + this.#bytes.readUInt32LE(this.#start + OFFSET_BYTES * index);
  }
}

/** Its strings are decoded when they are first read, so it cannot be copied by spreading. */
class StoredMemory implements IndexedMemory {
  readonly conversationId: string | null;
  readonly journalKey: string | null;
  readonly tiedTo: string | null;
  #text: string | undefined;

  constructor(
    private readonly reader: BatchReader,
    private readonly place: number,
    readonly id: string,
    readonly speaker: string,
    readonly at: number,
  ) {
    ({ conversationId: this.conversationId, journalKey: this.journalKey, tiedTo: this.tiedTo } = reader);
  }

  get turnId(): string | null {
    return this.reader.stringAt(3 * this.place + 1) || null;
  }

  get text(): string {
    this.#text ??= this.reader.stringAt(3 * this.place + 2);
    return this.#text;
  }
}

export function recordsIn(batch: Batch): MemoryRecord[] {
  const reader = new BatchReader({ batch, journalKey: null, tiedTo: null });
  return Array.from({ length: batch.size }, (_, place) => reader.memoryAt(place));
}

/** Each memory's, in order. */
export function analysesIn(batch: Batch): Analysis[] {
  const { buffer, byteOffset, length } = Buffer.from(batch.analysis, "base64");
  const stored = new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT);
  const numbers = stored[0] === ANALYSIS_VERSION ? stored : analyzeAll(recordsIn(batch));
  let end = 1;
  return Array.from({ length: batch.size }, () => {
    const start = end + 2;
    end = start + (numbers[start - 1] as number);
    return { traits: numbers[start - 2] as number, terms: numbers.subarray(start, end) };
  });
}

/** The batch without the memories that match; the same object if none does. */
export function without(batch: Batch, matches: (record: MemoryRecord) => boolean): Batch {
  const records = recordsIn(batch).filter((record) => !matches(record));
  return records.length === batch.size ? batch : encodeBatch(batch.conversationId, records);
}
