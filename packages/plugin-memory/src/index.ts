import type { MemoryOptions, MemoryPlugin } from "./types.js";

export type * from "./types.js";

export default function memory(_options: MemoryOptions = {}): MemoryPlugin {
  const unfinished = (): Promise<never> => Promise.reject(new Error("Memory is not implemented yet."));
  return { name: "memory", search: unfinished, list: unfinished, forget: unfinished, import: unfinished };
}
