// File locks belong to the process, so every runtime in it, and every installed copy of this package, shares one list.
const KEY = Symbol.for("@vellumai/runtime.openStoreFiles");
const shared = globalThis as { [KEY]?: Set<readonly string[]> };

/** The real paths of the files of every store that is open in this process. Nothing else may open them. */
export function openStoreFiles(): string[] {
  return [...(shared[KEY] ?? [])].flat();
}

/** For a store that keeps files: lists their real paths in `openStoreFiles`, until the returned function is called. */
export function registerStoreFiles(paths: readonly string[]): () => void {
  const entry = [...paths];
  shared[KEY] = (shared[KEY] ?? new Set()).add(entry);
  return () => void shared[KEY]?.delete(entry);
}
