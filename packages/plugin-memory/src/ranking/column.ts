/** Integers by number, outside the heap, where the garbage collector need not visit them. Those never set are 0. */
export class Column {
  #values = new Int32Array(16);

  get(place: number): number {
    return this.#values[place] ?? 0;
  }

  set(place: number, value: number): void {
    if (place >= this.#values.length) {
      const larger = new Int32Array(Math.ceil(1.5 * place));
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[place] = value;
  }
}
