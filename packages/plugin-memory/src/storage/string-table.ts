const OFFSET_BYTES = 4;

/** A list of strings in one buffer: where each starts and the last ends, and then all of them in UTF-8. */
export class StringTable {
  /** Base64 until the first read. */
  #content: string | Buffer;

  static encode(strings: readonly string[]): string {
    const parts = strings.map((string) => Buffer.from(string));
    const offsets = Buffer.alloc(OFFSET_BYTES * (parts.length + 1));
    let start = offsets.length;
    for (let i = 0; i <= parts.length; i++) {
      offsets.writeUInt32LE(start, OFFSET_BYTES * i);
      start += parts[i]?.length ?? 0;
    }
    return Buffer.concat([offsets, ...parts]).toString("base64");
  }

  constructor(base64: string) {
    this.#content = base64;
  }

  at(index: number): string {
    if (typeof this.#content === "string") {
      // `Buffer.from` would put a short list in Node's shared pool, and keep its neighbours there alive.
      this.#content = Buffer.alloc(Buffer.byteLength(this.#content, "base64"), this.#content, "base64");
    }
    const bytes = this.#content;
    const place = OFFSET_BYTES * index;
    return bytes.toString("utf8", bytes.readUInt32LE(place), bytes.readUInt32LE(place + OFFSET_BYTES));
  }
}
