import type { StoreWrite } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import type { ValueTable } from "../store.js";
import { digest } from "./digest.js";
import { compareText, countLeading, take } from "./order.js";
import type { State, StoredValue } from "./state.js";

export function valueTable(state: State): ValueTable {
  return {
    get: async (plugin, key) => locate(state, plugin, key).found?.entry,

    async scan(plugin, query) {
      const { prefix = "", after, reverse } = query;
      const values = state.values.get(plugin) ?? [];
      const countKeys = (passes: (key: string) => boolean): number =>
        countLeading(values, ({ entry }) => passes(entry.key));
      let start = countKeys((key) => compareText(key, prefix) < 0);
      let end = countKeys((key) => compareText(key, prefix) < 0 || key.startsWith(prefix));
      if (after !== undefined) {
        const { index, found } = locate(state, plugin, after);
        if (reverse) end = Math.min(end, index);
        else start = Math.max(start, found ? index + 1 : index);
      }
      return take(values, [start, end], query).map(({ entry }) => entry);
    },

    async write(plugin, batch) {
      for (const write of batch) if (write.value !== undefined) requireOwners(state, write);
      const isStale = ({ key, ifVersion }: StoreWrite): boolean =>
        ifVersion !== undefined && ifVersion !== (locate(state, plugin, key).found?.entry.version ?? null);
      if (batch.some(isStale)) return false;
      const version = String(++state.lastVersion);
      for (const { key, value, conversationId, userId } of batch) {
        if (value === undefined) removeValue(state, plugin, key);
        else {
          const conversation = conversationId === undefined ? undefined : state.rows.get(conversationId);
          putValue(state, { plugin, entry: Object.freeze({ key, value, version }), conversation, userId });
        }
      }
      return true;
    },
  };
}

export function removeValue(state: State, plugin: string, key: string): void {
  const { values, index, found } = locate(state, plugin, key);
  if (!found) return;
  values.splice(index, 1);
  found.conversation?.values?.delete(found);
}

function putValue(state: State, value: StoredValue): void {
  const { plugin, entry, conversation } = value;
  const { values, index, found } = locate(state, plugin, entry.key);
  values.splice(index, found ? 1 : 0, value);
  state.values.set(plugin, values);
  found?.conversation?.values?.delete(found);
  if (conversation) conversation.values = (conversation.values ?? new Set<StoredValue>()).add(value);
}

/** Where the key is, or would go. */
function locate(
  state: State,
  plugin: string,
  key: string,
): { values: StoredValue[]; index: number; found?: StoredValue } {
  const values = state.values.get(plugin) ?? [];
  const index = countLeading(values, ({ entry }) => compareText(entry.key, key) < 0);
  return { values, index, found: values[index]?.entry.key === key ? values[index] : undefined };
}

function requireOwners({ rows, erasedUsers }: State, { conversationId, userId }: StoreWrite): void {
  if (conversationId !== undefined && !rows.has(conversationId)) {
    throw new AgentError("owner_gone", "A key is tied to a conversation that does not exist.");
  }
  if (userId !== undefined && erasedUsers.size > 0 && erasedUsers.has(digest(userId))) {
    throw new AgentError("owner_gone", "A key is tied to a user who was erased.");
  }
}
