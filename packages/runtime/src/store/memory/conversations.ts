import { AgentError } from "../../errors/errors.js";
import type { ConversationQuery, ConversationTable, LogRecord, NewConversation } from "../store.js";
import { digest } from "./digest.js";
import { eraseTarget } from "./erase.js";
import { compareText } from "./order.js";
import { addEntries, allRows, isLeased, type Row, type State, toRecord } from "./state.js";

type Place = NonNullable<ConversationQuery["after"]>;

export function conversationTable(state: State): ConversationTable {
  const { rows } = state;
  return {
    async create(conversation, entries) {
      if (rows.has(conversation.id)) return false;
      insertRow(state, conversation, entries);
      return true;
    },

    async get(id) {
      const row = rows.get(id);
      return row ? toRecord(row) : null;
    },

    async list({ userId, parentId = null, metadata = {}, after, limit }) {
      return [...rows.values()]
        .filter(({ identity }) => identity.parentId === parentId)
        .filter(({ identity }) => userId === undefined || identity.userId === userId)
        .filter(({ identity }) =>
          Object.entries(metadata).every(([key, value]) => identity.metadata[key] === value),
        )
        .map(toRecord)
        .filter((record) => !after || newestFirst(record, after) > 0)
        .sort(newestFirst)
        .slice(0, limit);
    },

    async update(id, changes, incarnation) {
      const row = rows.get(id);
      if (!row || (incarnation !== undefined && incarnation !== row.identity.incarnation)) return null;
      const merged = Object.entries({ ...row.identity.metadata, ...changes });
      const metadata = Object.fromEntries(merged.filter(([key]) => changes[key] !== null));
      row.identity = { ...row.identity, metadata };
      return toRecord(row);
    },

    async unattended(forMs = 0) {
      const then = Date.now() - forMs;
      const hasWork = ({ status, updatedAt, inbox, inboxSince }: Row): boolean =>
        (status === "running" && updatedAt <= then) || (inbox.length > 0 && inboxSince <= then);
      return allRows(state)
        .filter((row) => hasWork(row) && row.identity.parentId === null && !isLeased(row, then))
        .map(toRecord);
    },

    delete: async (target) => eraseTarget(state, target),
  };
}

export function insertRow(state: State, identity: NewConversation, entries: readonly LogRecord[]): Row {
  const { id, userId, parentId } = identity;
  const parent = parentId === null ? null : state.rows.get(parentId);
  if (parent === undefined) {
    throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
  }
  const now = Date.now();
  const row: Row = {
    identity,
    tenantId: state.tenantId,
    createdAt: now,
    updatedAt: now,
    status: "idle",
    turnId: null,
    lastSeq: 0,
    checkpointSeq: 0,
    epoch: 0,
    leaseExpiresAt: null,
    log: [],
    turnStarts: new Map(),
    inbox: [],
    inboxSince: now,
    finishedTurns: [],
    approvalIds: null,
    children: null,
    values: null,
  };
  addEntries(row, entries);
  state.rows.set(id, row);
  if (parent) parent.children = (parent.children ?? new Set<Row>()).add(row);
  if (userId !== null && state.erasedUsers.size > 0) state.erasedUsers.delete(digest(userId));
  return row;
}

function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || compareText(b.id, a.id);
}
