import { AgentError, type Commit, type InboxItem, type Lease, type LogTable } from "@vellumai/runtime";
import sql from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, query } from "../sql/query.js";
import { addApproval, removeApprovals } from "./approvals.js";
import type { ConversationRow } from "./conversations.js";
import { addEntries, readEntries, removeEntries } from "./entries.js";
import { erase } from "./erase.js";
import { publish, removeTurns } from "./feed.js";
import { consume } from "./inbox.js";
import { isHeld } from "./leases.js";

export function logTable(engine: Runner): LogTable {
  return {
    append: (lease, commit) =>
      engine.write(() => append(lease, commit), { erases: commit.discard !== undefined }),
    read: (conversationId, filter) => engine.read(() => readEntries(conversationId, filter)),
  };
}

function* append(lease: Lease, commit: Commit): Work<InboxItem[]> {
  const { entries, status, turnId, checkpointSeq } = commit;
  const id = lease.conversationId;
  // This checks the lease and locks the conversation at once.
  const [row] = yield* query<Pick<ConversationRow, "user_id" | "has_inbox" | "status" | "turn_id">>(
    ({ now }) => sql`
      update vellum_conversations set checkpoint_seq = ${checkpointSeq}, updated_at = ${now}
      ${ifGiven(entries.at(-1), ({ seq }) => sql`, last_seq = ${seq}`)}
      where ${isHeld(lease)} returning user_id, has_inbox, status, turn_id`,
  );
  if (!row) throw new AgentError("lease_lost", `Conversation "${id}" was taken over or deleted.`);
  // SQLite rewrites a column's index pages even when its value stays the same.
  if (row.status !== status || row.turn_id !== turnId) {
    yield* query(
      sql`update vellum_conversations set status = ${status}, turn_id = ${turnId} where id = ${id}`,
    );
  }
  if (commit.discard) yield* discard(id, commit.discard);
  yield* addEntries(id, entries);
  for (const approval of commit.approvals ?? []) yield* addApproval(approval);
  if (commit.feed) yield* publish(commit.feed.map((fact) => ({ userId: row.user_id, fact })));
  return row.has_inbox ? yield* consume(id, commit.consume ?? []) : [];
}

function* discard(id: string, { fromSeq, turnIds, childIds }: NonNullable<Commit["discard"]>): Work<void> {
  yield* removeEntries(id, fromSeq);
  yield* removeApprovals(id, turnIds);
  yield* removeTurns(id, turnIds);
  for (const childId of childIds) yield* erase({ id: childId });
}
