import { AgentError } from "../../errors/errors.js";
import type { Commit, LogRecord, LogTable } from "../store.js";
import { addPending } from "./approvals.js";
import { eraseApproval, eraseTarget } from "./erase.js";
import { consume } from "./inbox.js";
import { heldRow } from "./leases.js";
import { countLeading, take } from "./order.js";
import { addEntries, addItem, type Row, type State } from "./state.js";
import { addTimer } from "./timers.js";

export function logTable(state: State): LogTable {
  return {
    async append(lease, commit) {
      const row = heldRow(state, lease);
      if (!row) {
        throw new AgentError(
          "lease_lost",
          `Conversation "${lease.conversationId}" was taken over or deleted.`,
        );
      }
      if (commit.discard) discard(state, row, commit.discard);
      addEntries(row, commit.entries);
      row.status = commit.status;
      row.turnId = commit.turnId;
      row.checkpointSeq = commit.checkpointSeq;
      row.updatedAt = Date.now();
      if (commit.consume?.length) consume(state, row, commit.consume);
      if (commit.approvals) for (const call of commit.approvals) addPending(state, call);
      if (commit.timers) for (const timer of commit.timers) addTimer(state, row, timer);
      if (commit.feed) publish(state, row, commit.feed);
      if (commit.enqueue) addItem(row, commit.enqueue);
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

function publish(state: State, row: Row, facts: NonNullable<Commit["feed"]>): void {
  for (const fact of facts) {
    const slot = state.feed.add(fact, row.identity.userId);
    if (fact.type === "turn") row.finishedTurns.push(slot);
  }
}

function discard(
  state: State,
  row: Row,
  { fromSeq, turnIds, childIds }: NonNullable<Commit["discard"]>,
): void {
  const undone = new Set<string | undefined>(turnIds);
  row.log.length = countLeading(row.log, ({ seq }) => seq < fromSeq);
  for (const [turnId, seq] of row.turnStarts) if (seq >= fromSeq) row.turnStarts.delete(turnId);
  for (const id of row.approvalIds ?? []) {
    if (undone.has(state.approvals.get(id)?.turnId)) eraseApproval(state, row, id);
  }
  for (const slot of row.finishedTurns) {
    if (slot.fact?.type === "turn" && undone.has(slot.fact.turnId)) state.feed.remove(slot);
  }
  row.finishedTurns = row.finishedTurns.filter(({ fact }) => fact !== null);
  for (const id of childIds) eraseTarget(state, { id });
}
