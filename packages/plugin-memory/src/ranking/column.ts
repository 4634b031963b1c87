/** Integers by number, outside the heap, where the garbage collector need not visit them. Those never set are 0. */
export class Column {
  #values = new Int32Array(16);

  get(place: number): number {
    return this.#values[place] ?? 0;
  }

  /** Good until the next `set`. */
  view(from: number, to: number): Int32Array {
    return this.#values.subarray(from, to);
  }

  set(place: number, value: number): void {
    if (place >= this.#values.length) {
      const larger = new Int32Array(2 * place);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[place] = value;
  }
}
