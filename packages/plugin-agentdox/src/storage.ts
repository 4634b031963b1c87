import type { PluginStore, StoreEntry, StoreWrite } from "@vellumai/plugin-api";
import { digest } from "./text.js";

/** Whose deletion erases a key. */
export type Owner = Pick<StoreWrite, "conversationId" | "userId">;

const PAGE = 200;

/** Keys in this process's memory. They are ASCII here, so string order is byte order. */
export function memoryStorage(): PluginStore {
  const entries = new Map<string, StoreEntry>();
  const keys: string[] = [];
  let writes = 0;

  function firstNotBelow(key: string): number {
    let [low, high] = [0, keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((keys[middle] as string) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return {
    get: async (key) => entries.get(key),
    async scan({ prefix = "", after, limit = keys.length } = {}) {
      const start = firstNotBelow(after === undefined || after < prefix ? prefix : `${after}\0`);
      const found = keys.slice(start, start + limit).filter((key) => key.startsWith(prefix));
      return found.map((key) => entries.get(key) as StoreEntry);
    },
    async write(batch: readonly StoreWrite[]) {
      const isOutdated = ({ key, ifVersion }: StoreWrite): boolean =>
        ifVersion !== undefined && ifVersion !== (entries.get(key)?.version ?? null);
      if (batch.some(isOutdated)) return false;
      for (const { key, value } of batch) {
        if (value !== undefined) {
          if (!entries.has(key)) keys.splice(firstNotBelow(key), 0, key);
          entries.set(key, { key, value, version: String(++writes) });
        } else if (entries.delete(key)) keys.splice(firstNotBelow(key), 1);
      }
      return true;
    },
  };
}

/** The keys under a prefix, as a store of their own. Whatever is written there is tied to `owner`. */
export function within(storage: PluginStore, root: string, owner: Owner = {}): PluginStore {
  const relative = (entry: StoreEntry): StoreEntry => ({ ...entry, key: entry.key.slice(root.length) });
  return {
    async get(key) {
      const entry = await storage.get(root + key);
      return entry && relative(entry);
    },
    async scan({ prefix = "", after, limit } = {}) {
      const query = { prefix: root + prefix, ...(after && { after: root + after }), ...(limit && { limit }) };
      return (await storage.scan(query)).map(relative);
    },
    write: (batch: readonly StoreWrite[]) =>
      storage.write(batch.map((write) => ({ ...owner, ...write, key: root + write.key }))),
  };
}

/** A block holds its user's question and personal layer, so each conversation has its own, erased with it. */
export function ofConversation(storage: PluginStore, conversationId: string, owner: Owner): PluginStore {
  return within(storage, `conversation/${digest(conversationId)}/`, owner);
}

/** Every entry under a prefix, a page at a time. */
export async function* entriesOf(storage: PluginStore, prefix: string): AsyncGenerator<StoreEntry> {
  let page: StoreEntry[] = [];
  do {
    page = await storage.scan({ prefix, after: page.at(-1)?.key, limit: PAGE });
    yield* page;
  } while (page.length === PAGE);
}

/** Removes the entries under a prefix that pass the test, unless they change meanwhile. */
export async function removeWhere<Value>(
  storage: PluginStore,
  prefix: string,
  test: (value: Value) => boolean,
): Promise<void> {
  for await (const { key, value, version } of entriesOf(storage, prefix)) {
    if (test(value as Value)) await storage.write([{ key, value: undefined, ifVersion: version }]);
  }
}

export function isOwnerGone(error: unknown): boolean {
  return (error as { code?: unknown } | null)?.code === "owner_gone";
}

export function unlessGone(error: unknown): undefined {
  if (!isOwnerGone(error)) throw error;
}
