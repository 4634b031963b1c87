import { AgentError } from "../../errors/errors.js";
import type { Commit, LogRecord, LogTable } from "../store.js";
import { eraseTarget } from "./conversations.js";
import { countLeading, take } from "./order.js";
import type { Row, State } from "./state.js";
import { addCall, addTimer } from "./waiting.js";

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
