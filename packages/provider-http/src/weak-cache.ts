/**
 * Keeps what was set most recently, up to twice `generationSize`. Unlike an LRU cache it holds its keys
 * weakly, so the text of a deleted conversation goes when the conversation does.
 */
export class WeakCache<Value> {
  #young = new WeakMap<object, Value>();
  #old = new WeakMap<object, Value>();
  #youngSize = 0;

  constructor(private readonly generationSize: number) {}

  get(key: object): Value | undefined {
    return this.#young.get(key) ?? this.#old.get(key);
  }

  set(keys: readonly object[], value: Value, size: number): void {
    if (size > this.generationSize) return;
    if (this.#youngSize + size > this.generationSize) {
      this.#old = this.#young;
      this.#young = new WeakMap();
      this.#youngSize = 0;
    }
    this.#youngSize += size;
    for (const key of keys) this.#young.set(key, value);
  }

  delete(keys: readonly object[]): void {
    for (const key of keys) {
      this.#young.delete(key);
      this.#old.delete(key);
    }
  }
}
