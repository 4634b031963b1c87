/** Memory ids at 16 to 32 bytes each, outside the heap. A `Set` of millions of strings would fill it. */
export class IdSet {
  /** Open addressing, with an id's 64 bits in a cell. Zero marks a free cell. */
  #cells = new BigUint64Array(1_024);
  #size = 0;

  has(id: string): boolean {
    return this.#cells[this.#find(bitsOf(id))] !== 0n;
  }

  add(id: string): void {
    const bits = bitsOf(id);
    this.#cells[this.#find(bits)] = bits;
    if (++this.#size * 2 < this.#cells.length) return;
    const old = this.#cells;
    this.#cells = new BigUint64Array(old.length * 2);
    for (const each of old) if (each !== 0n) this.#cells[this.#find(each)] = each;
  }

  /** An id is a digest, so its low bits are as good as a hash. */
  #find(bits: bigint): number {
    const cells = this.#cells;
    let place = Number(BigInt.asUintN(30, bits)) % cells.length;
    while (cells[place] !== 0n && cells[place] !== bits) place = (place + 1) % cells.length;
    return place;
  }
}

function bitsOf(id: string): bigint {
  return BigInt(`0x${id}`);
}
