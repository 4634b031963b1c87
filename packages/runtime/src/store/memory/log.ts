import { AgentError } from "../../errors/errors.js";
import type { Commit, InboxTable, LeaseTable, LogRecord, LogTable } from "../store.js";
import { eraseTarget } from "./conversations.js";
import { countLeading, take } from "./order.js";
import type { Row, State } from "./state.js";
import { addCall, addTimer } from "./waiting.js";

export function leaseTable(state: State): LeaseTable {
  return {
    async acquire(conversationId, leaseMs, force) {
      const row = state.rows.get(conversationId);
      if (!row) return "missing";
      return force || !row.isLeasedAt(Date.now()) ? row.grant(leaseMs) : "busy";
    },

    async renew(leases, leaseMs) {
      const rows = leases.map((lease) => state.held(lease));
      for (const row of rows) if (row) row.leaseExpiresAt = Date.now() + leaseMs;
      return leases.filter((_, index) => !rows[index]);
    },

    async release(lease) {
      const row = state.held(lease);
      if (row) row.leaseExpiresAt = null;
    },

    isAnyHeld: async () =>
      state.allRows.some((row) => row.record.status === "running" && row.isLeasedAt(Date.now())),
  };
}

export function logTable(state: State): LogTable {
  return {
    async append(lease, commit) {
      const { entries, status, turnId, checkpointSeq, consume } = commit;
      const id = lease.conversationId;
      const row = state.held(lease);
      if (!row) throw new AgentError("lease_lost", `Conversation "${id}" was taken over or deleted.`);
      if (commit.discard) discard(state, row, commit.discard);
      row.append(entries, { status, turnId, checkpointSeq, updatedAt: Date.now() });
      if (consume?.length) {
        row.inbox = row.inbox.filter((item) => !consume.includes(item.id));
        if (!row.inbox.some(({ kind }) => kind === "cancel")) state.cancelled.delete(id);
      }
      for (const call of commit.approvals ?? []) addCall(state, row, call);
      for (const timer of commit.timers ?? []) addTimer(state, row, timer);
      for (const fact of commit.feed ?? []) {
        const erase = state.feed.add(fact, row.user);
        if (fact.type === "turn") row.dependents.add({ turnId: fact.turnId, erase });
      }
      if (commit.enqueue) row.enqueue(commit.enqueue);
      if (commit.release && row.inbox.length === 0) row.leaseExpiresAt = null;
      return row.inbox.slice(commit.knownItems);
    },

    async read(conversationId, query) {
      const row = state.rows.get(conversationId);
      if (!row) return [];
      const { after = -Infinity, before = Infinity, turnId, types } = query;
      const first = turnId === undefined ? -Infinity : (row.turnStarts.get(turnId) ?? Infinity);
      const start = countLeading(row.log, ({ seq }) => seq <= after || seq < first);
      const end = countLeading(row.log, ({ seq }) => seq < before);
      const isWanted = (entry: LogRecord): boolean =>
        (turnId === undefined || entry.turnId === turnId) && (!types || types.includes(entry.type));
      return take(row.log, [start, end], query, isWanted);
    },
  };
}

function discard(state: State, row: Row, undone: NonNullable<Commit["discard"]>): void {
  const turnIds = new Set<string | undefined>(undone.turnIds);
  row.log.length = countLeading(row.log, ({ seq }) => seq < undone.fromSeq);
  for (const [turnId, seq] of row.turnStarts) if (seq >= undone.fromSeq) row.turnStarts.delete(turnId);
  for (const dependent of row.dependents) {
    if (turnIds.has(dependent.turnId) && row.dependents.delete(dependent)) dependent.erase();
  }
  for (const id of undone.childIds) eraseTarget(state, { id });
}

export function inboxTable(state: State): InboxTable {
  return {
    async send(conversation, item, maxQueued, leaseMs) {
      const row = state.rows.get(conversation.id) ?? state.insert(conversation);
      if (row.record.userId !== conversation.userId || row.record.parentId !== null) return "foreign";
      const outcome = row.admits(item, maxQueued);
      if (outcome !== "queued") return outcome;
      row.enqueue(item);
      return leaseMs === undefined || row.leaseExpiresAt !== null ? "queued" : row.grant(leaseMs);
    },

    async cancel(item) {
      for (const [id, row] of state.rows) {
        const hasTurn = row.record.turnId === item.turnId || row.isQueued(item.turnId);
        if (!hasTurn || row.record.parentId !== null) continue;
        if (!row.inbox.some((other) => other.id === item.id)) row.enqueue(item);
        state.cancelled.add(id);
        return id;
      }
      return null;
    },

    list: async (conversationId, skip) => state.rows.get(conversationId)?.inbox.slice(skip) ?? [],
    cancelled: async () => [...new Set(state.withTenants.flatMap(({ cancelled }) => [...cancelled]))],
  };
}
