interface Entry {
  readonly bytes: Uint8Array;
  /** What else the bytes were made from. */
  readonly context: object | undefined;
}

/**
 * Remembers the bytes of frozen values, up to twice `generationBytes`. Unlike an LRU cache it holds its keys
 * weakly, so the text of a deleted conversation goes when the conversation does.
 */
export class ByteCache {
  #young = new WeakMap<object, Entry>();
  #old = new WeakMap<object, Entry>();
  #youngBytes = 0;
  readonly #generationBytes: number;

  constructor(generationBytes: number) {
    this.#generationBytes = generationBytes;
  }

  get(key: object, context?: object): Uint8Array | undefined {
    const young = this.#young.get(key);
    const entry = young ?? this.#old.get(key);
    if (!entry || entry.context !== context) return undefined;
    return young ? entry.bytes : this.set(key, context, entry.bytes);
  }

  set(key: object, context: object | undefined, bytes: Uint8Array): Uint8Array {
    if (!Object.isFrozen(key)) return bytes;
    if (this.#youngBytes + bytes.length > this.#generationBytes) {
      this.#old = this.#young;
      this.#young = new WeakMap();
      this.#youngBytes = 0;
    }
    this.#youngBytes += bytes.length;
    this.#young.set(key, { bytes, context });
    return bytes;
  }
}
