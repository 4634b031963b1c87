import { AgentError, type Commit, type InboxItem, type Lease, type LogTable } from "@vellumai/runtime";
import sql, { empty, join, type Sql } from "sql-template-tag";
import { NOW } from "../sql/dialects.js";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { addPending } from "./approvals.js";
import { addEntries, readEntries } from "./entries.js";
import { erase } from "./erase.js";
import { about, publish } from "./feed.js";
import { addItem, readInbox, removeItems } from "./inbox.js";
import { isHeld } from "./leases.js";
import type { ConversationRow } from "./rows.js";
import { addTimer } from "./timers.js";

type Held = Pick<ConversationRow, "user_id" | "inbox_length">;

export function logTable(engine: Runner, tenant: Tenant): LogTable {
  return {
    append(lease, commit) {
      const options = { lane: tenant.lane(lease.conversationId), erases: commit.discard !== undefined };
      return engine.write(options, () => append(tenant, lease, commit));
    },
    read: (conversationId, filter) => engine.read(() => readEntries(tenant, conversationId, filter)),
  };
}

function* append(tenant: Tenant, lease: Lease, commit: Commit): Work<InboxItem[]> {
  const { entries, status, turnId, checkpointSeq, consume = [], enqueue, knownItems = 0 } = commit;
  const id = lease.conversationId;
  const releaseIf = (isEmpty: Sql): Sql =>
    commit.release && !enqueue
      ? sql`, lease_expires_at = case when ${isEmpty} then null else lease_expires_at end`
      : empty;
  const counts = sql`checkpoint_seq = ${checkpointSeq}, last_seq = coalesce(${entries.at(-1)?.seq}, last_seq),
    inbox_length = inbox_length - ${consume.length} ${consume.length > 0 ? empty : releaseIf(sql`inbox_length = 0`)}`;
  const hurriesOn = sql`turn_id = ${turnId} and status = ${status} and updated_at > ${NOW} - 1000`;
  // Either update checks the lease and locks the conversation at once. While a turn hurries on, the indexed
  // columns stay as they are, so no index is written: Postgres sees that by their values, SQLite only if unnamed.
  const hurrying = sql`update vellum_conversations set ${counts}
    where ${isHeld(tenant, lease)} and ${hurriesOn} returning user_id, inbox_length`;
  const [hurried] = turnId === null ? [] : yield* query<Held>(hurrying, "sqlite");
  const [row] = hurried
    ? [hurried]
    : yield* query<Held>(sql`
        update vellum_conversations set ${counts}, status = ${status}, turn_id = ${turnId},
          updated_at = case when ${hurriesOn} then updated_at else ${NOW} end
        where ${isHeld(tenant, lease)} returning user_id, inbox_length`);
  if (!row) throw new AgentError("lease_lost", `Conversation "${id}" was taken over or deleted.`);
  if (commit.discard) yield* discard(tenant, id, commit.discard);
  yield* addEntries(tenant, id, entries);
  for (const call of commit.approvals ?? []) yield* addPending(tenant, call);
  for (const timer of commit.timers ?? []) yield* addTimer(tenant, id, timer);
  const facts = (commit.feed ?? []).map((fact) => about(tenant, row.user_id, fact));
  yield* publish(tenant, facts);

  const absent = consume.length - (yield* removeItems(tenant, id, consume));
  const left = row.inbox_length + absent;
  if (absent > 0 || (commit.release && consume.length > 0)) {
    yield* query(
      sql`update vellum_conversations set inbox_length = ${left} ${left > 0 ? empty : releaseIf(sql`true`)} where id = ${tenant.key(id)}`,
    );
  }
  if (enqueue) yield* addItem(tenant, id, enqueue);
  return enqueue || left > knownItems ? yield* readInbox(tenant, id, knownItems) : [];
}

function* discard(
  tenant: Tenant,
  id: string,
  { fromSeq, turnIds, childIds }: NonNullable<Commit["discard"]>,
): Work<void> {
  const isOwn = sql`conversation_id = ${tenant.key(id)}`;
  yield* query(sql`delete from vellum_log where ${isOwn} and seq >= ${fromSeq}`);
  for (const table of [sql`vellum_approvals`, sql`vellum_feed`]) {
    yield* inPieces(
      turnIds,
      (piece) => sql`delete from ${table} where ${isOwn} and turn_id in (${join(piece)})`,
    );
  }
  for (const childId of childIds) yield* erase(tenant, { id: childId });
}
