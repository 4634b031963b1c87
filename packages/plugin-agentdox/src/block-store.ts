import type { PluginStore, StoreWrite } from "@vellumai/plugin-api";
import { entriesOf, memoryStorage, removeWhere } from "./storage.js";
import { digest } from "./text.js";
import type { ContextBlockStore } from "./types.js";

/** How long a conversation keeps one session. Pruning sooner would scatter it over many. */
const BINDING_LIFE_MS = 30 * 24 * 3_600_000;

type StoredBlock = { scope: string; block: string; fetchedAtMs: number };
type Binding = { scope: string; sessionId: string; boundAtMs: number };

export function hasLapsed(boundAtMs: number, maxAgeMs: number): boolean {
  return Date.now() - boundAtMs >= Math.max(maxAgeMs, BINDING_LIFE_MS);
}

/** A block store over a key-value store such as `host.store`; in memory by default. */
export function createContextBlockStore(storage: PluginStore = memoryStorage()): Required<ContextBlockStore> {
  const pinKey = (conversationKey: string): string => `pin/${digest(conversationKey)}`;
  const bindingKey = (conversationKey: string): string => `session/${digest(conversationKey)}`;
  return {
    async get(version) {
      const stored = (await storage.get(`block/${version}`))?.value as StoredBlock | undefined;
      return stored ? { version, block: stored.block, fetchedAtMs: stored.fetchedAtMs } : null;
    },
    async put(scope, { version, block, fetchedAtMs }, conversationKey) {
      const batch: StoreWrite[] = [{ key: `block/${version}`, value: { scope, block, fetchedAtMs } }];
      if (conversationKey !== undefined) batch.push({ key: pinKey(conversationKey), value: version });
      await storage.write(batch);
    },
    async sessionFor(conversationKey) {
      const binding = (await storage.get(bindingKey(conversationKey)))?.value as Binding | undefined;
      return binding?.sessionId ?? null;
    },
    async bindSession(conversationKey, scope, sessionId) {
      const binding: Binding = { scope, sessionId, boundAtMs: Date.now() };
      await storage.write([{ key: bindingKey(conversationKey), value: binding }]);
    },
    async prune(maxAgeMs) {
      const now = Date.now();
      // Blocks are read before pins. Pinning rewrites its block, so a late pin voids the deletion.
      const old = new Map<string, string>();
      for await (const { key, value, version } of entriesOf(storage, "block/")) {
        if ((value as StoredBlock).fetchedAtMs <= now - maxAgeMs) old.set(key, version);
      }
      for await (const { value } of entriesOf(storage, "pin/")) old.delete(`block/${value}`);
      let removed = 0;
      for (const [key, ifVersion] of old) {
        if (await storage.write([{ key, value: undefined, ifVersion }])) removed++;
      }
      await removeWhere<Binding>(storage, "session/", ({ boundAtMs }) => hasLapsed(boundAtMs, maxAgeMs));
      return removed;
    },
    async forget(conversationKey) {
      const keys = [pinKey(conversationKey), bindingKey(conversationKey)];
      await storage.write(keys.map((key) => ({ key, value: undefined })));
    },
  };
}
