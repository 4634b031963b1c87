import type { ConversationQuery, ConversationTable, DeletionTarget } from "../store.js";
import { userDigest } from "./feed.js";
import { compareText } from "./order.js";
import type { Row, State } from "./state.js";

type Place = NonNullable<ConversationQuery["after"]>;

export function conversationTable(state: State): ConversationTable {
  const { rows } = state;
  return {
    async create(conversation, entries) {
      if (rows.has(conversation.id)) return false;
      state.insert(conversation).append(entries);
      return true;
    },

    get: async (id) => rows.get(id)?.record ?? null,

    async list({ userId, parentId = null, metadata = {}, after, limit }) {
      return Array.from(rows.values(), ({ record }) => record)
        .filter((record) => record.parentId === parentId)
        .filter((record) => userId === undefined || record.userId === userId)
        .filter((record) => Object.entries(metadata).every(([key, value]) => record.metadata[key] === value))
        .filter((record) => !after || newestFirst(record, after) > 0)
        .sort(newestFirst)
        .slice(0, limit);
    },

    async update(id, changes, incarnation) {
      const row = state.find({ id, incarnation });
      if (!row) return null;
      const merged = Object.entries({ ...row.record.metadata, ...changes });
      const metadata = Object.fromEntries(merged.filter(([key]) => changes[key] !== null));
      row.record = { ...row.record, metadata };
      return row.record;
    },

    async unattended(forMs = 0) {
      const then = Date.now() - forMs;
      const hasWork = ({ record, inbox, inboxSince }: Row): boolean =>
        (record.status === "running" && record.updatedAt <= then) || (inbox.length > 0 && inboxSince <= then);
      return state.allRows
        .filter((row) => hasWork(row) && row.record.parentId === null && !row.isLeasedAt(then))
        .map(({ record }) => record);
    },

    delete: async (target) => eraseTarget(state, target),
  };
}

export function eraseTarget(state: State, target: DeletionTarget): string[] {
  if (typeof target === "object" && "id" in target) return eraseTree(state, state.find(target));
  const user = typeof target === "object" ? userDigest(target.userId) : undefined;
  const ids = [...state.rows.keys()].filter((id) => !user || state.rows.get(id)?.user === user);
  const erased = ids.sort().flatMap((id) => eraseTree(state, state.rows.get(id)));
  if (target === "all") return erased;

  const values = [...state.values.values()].flat().filter((value) => !user || value.user === user);
  const users = user ? [user] : [...state.feed.users(), ...values.map((value) => value.user)];
  for (const value of values.reverse()) value.erase();
  for (const each of new Set(users)) {
    if (!each) continue;
    state.feed.eraseUser(each);
    state.erasedUsers.add(each);
  }
  return erased;
}

function eraseTree(state: State, row: Row | undefined): string[] {
  if (!row) return [];
  const { id, parentId } = row.record;
  const descendants = [...row.children].flatMap((child) => eraseTree(state, child));
  for (const dependent of [...row.dependents, ...row.timers.values()]) dependent.erase();
  state.rows.delete(id);
  state.cancelled.delete(id);
  if (parentId !== null) state.rows.get(parentId)?.children.delete(row);
  else state.feed.add({ type: "conversation_deleted", conversationId: id, at: Date.now() }, row.user);
  return [id, ...descendants];
}

function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || compareText(b.id, a.id);
}
