import { AgentError, type Commit, type InboxItem, type Lease, type LogTable } from "@vellumai/runtime";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { addApproval, removeApprovals } from "./approvals.js";
import { addEntries, readEntries, removeEntries } from "./entries.js";
import { erase } from "./erase.js";
import { publish, removeTurns } from "./feed.js";
import { consume } from "./inbox.js";
import { isHeld } from "./leases.js";

interface Advance {
  readonly lease: Lease;
  readonly checkpointSeq: number;
  readonly lastSeq: number | undefined;
}

/** Checks the lease and locks the conversation in the same statement. */
const advance = query(({ db, now }, { lease, checkpointSeq, lastSeq }: Advance) =>
  db
    .updateTable("vellum_conversations")
    .set({ checkpoint_seq: checkpointSeq, last_seq: lastSeq, updated_at: now })
    .where(isHeld(lease))
    .returning(["user_id", "has_inbox", "status", "turn_id"]),
);

/** Apart from `advance`, because SQLite rewrites a column's index pages even when its value stays the same. */
const setStatus = query(
  ({ db }, { id, status, turnId }: Pick<Commit, "status" | "turnId"> & { id: string }) =>
    db.updateTable("vellum_conversations").set({ status, turn_id: turnId }).where("id", "=", id),
);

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
  const [row] = yield* advance({ lease, checkpointSeq, lastSeq: entries.at(-1)?.seq });
  if (!row) throw new AgentError("lease_lost", `Conversation "${id}" was taken over or deleted.`);
  if (row.status !== status || row.turn_id !== turnId) yield* setStatus({ id, status, turnId });
  if (commit.discard) yield* discard(id, commit.discard);
  yield* addEntries(id, entries);
  for (const approval of commit.approvals ?? []) yield* addApproval(approval);
  if (commit.feed) yield* publish(commit.feed.map((fact) => ({ userId: row.user_id, fact })));
  return row.has_inbox ? yield* consume(id, commit.consume ?? []) : [];
}

function* discard(id: string, { fromSeq, turnIds, childIds }: NonNullable<Commit["discard"]>): Work<void> {
  yield* removeEntries({ id, fromSeq });
  yield* inPieces(turnIds, (piece) => removeApprovals({ id, turnIds: piece }));
  yield* inPieces(turnIds, (piece) => removeTurns({ id, turnIds: piece }));
  for (const childId of childIds) yield* erase({ id: childId });
}
