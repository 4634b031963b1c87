import { DRAFT, type HookDraft } from "./reveal.js";

export interface ContextSource {
  reveal(): HookDraft;
  keys(): string[];
  read(key: string): unknown;
  write(key: string, value: unknown): void;
}

const traps: ProxyHandler<ContextSource> = {
  get: (source, key) =>
    typeof key === "string" ? source.read(key) : key === DRAFT ? source.reveal() : undefined,
  set: (source, key, value) => write(source, key, value),
  defineProperty: (source, key, { value }) => write(source, key, value),
  deleteProperty: (source, key) => write(source, key, undefined),
  has: (source, key) => source.keys().includes(key as string),
  ownKeys: (source) => source.keys(),
  getOwnPropertyDescriptor: (source, key) =>
    source.keys().includes(key as string)
      ? { enumerable: true, configurable: true, get: () => source.read(key as string) }
      : undefined,
  getPrototypeOf: () => Object.prototype,
  preventExtensions: () => false,
};

function write(source: ContextSource, key: string | symbol, value: unknown): true {
  if (typeof key === "string") source.write(key, value);
  return true;
}

/**
 * What a hook is handed. Only this outer object is a proxy, so that it costs nothing until it is used.
 * Its fields are plain data, which `structuredClone` takes.
 */
export function contextOf(source: ContextSource): object {
  return new Proxy(source, traps);
}
