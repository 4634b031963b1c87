import type { StoreEntry, StoreWrite } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import type { ValueTable } from "../store.js";
import { userDigest } from "./feed.js";
import { compareText, countLeading, take } from "./order.js";
import type { Row, State, StoredValue } from "./state.js";

export function valueTable(state: State): ValueTable {
  return {
    get: async (plugin, key) => find(state.values.get(plugin), key)?.entry,

    async scan(plugin, query) {
      const { prefix = "", after, reverse } = query;
      const values = state.values.get(plugin) ?? [];
      let start = placeOf(values, prefix);
      const isNotPast = ({ entry: { key } }: StoredValue): boolean =>
        compareText(key, prefix) < 0 || key.startsWith(prefix);
      let end = countLeading(values, isNotPast);
      if (after !== undefined) {
        const place = placeOf(values, after);
        if (reverse) end = Math.min(end, place);
        else start = Math.max(start, find(values, after) ? place + 1 : place);
      }
      return take(values, [start, end], query).map(({ entry }) => entry);
    },

    async write(plugin, batch) {
      const values = state.values.get(plugin) ?? [];
      state.values.set(plugin, values);
      for (const write of batch) if (write.value !== undefined) requireOwners(state, write);
      const isStale = ({ key, ifVersion }: StoreWrite): boolean =>
        ifVersion !== undefined && ifVersion !== (find(values, key)?.entry.version ?? null);
      if (batch.some(isStale)) return false;

      const version = String(++state.lastVersion);
      for (const { key, value, conversationId, userId } of batch) {
        const row = conversationId === undefined ? undefined : state.rows.get(conversationId);
        if (value === undefined) find(values, key)?.erase();
        else put(values, Object.freeze({ key, value, version }), row, userId && userDigest(userId));
      }
      return true;
    },
  };
}

function put(values: StoredValue[], entry: StoreEntry, row: Row | undefined, user: string | undefined): void {
  const erase = (): void => {
    values.splice(placeOf(values, entry.key), 1);
    row?.dependents.delete(stored);
  };
  const stored = { entry, row, user, erase };
  const old = find(values, entry.key);
  old?.row?.dependents.delete(old);
  values.splice(placeOf(values, entry.key), old ? 1 : 0, stored);
  row?.dependents.add(stored);
}

/** Where the key is, or would go. */
function placeOf(values: readonly StoredValue[], key: string): number {
  return countLeading(values, ({ entry }) => compareText(entry.key, key) < 0);
}

function find(values: readonly StoredValue[] = [], key: string): StoredValue | undefined {
  const found = values[placeOf(values, key)];
  return found?.entry.key === key ? found : undefined;
}

function requireOwners({ rows, erasedUsers }: State, { conversationId, userId }: StoreWrite): void {
  if (conversationId !== undefined && !rows.has(conversationId)) {
    throw new AgentError("owner_gone", "A key is tied to a conversation that does not exist.");
  }
  if (userId !== undefined && erasedUsers.size > 0 && erasedUsers.has(userDigest(userId))) {
    throw new AgentError("owner_gone", "A key is tied to a user who was erased.");
  }
}
