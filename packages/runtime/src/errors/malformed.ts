/** A value of the wrong shape. The path grows as the error passes up through the value. */
export class Malformed extends Error {
  readonly path: PropertyKey[];

  constructor(problem: string, path: readonly PropertyKey[] = []) {
    super(problem);
    this.path = [...path];
  }
}

/** Adds `key` to the front of a `Malformed` error's path, and gives the error back to be thrown again. */
export function prefixed(key: PropertyKey, thrown: unknown): unknown {
  if (thrown instanceof Malformed) thrown.path.unshift(key);
  return thrown;
}
