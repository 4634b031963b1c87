import {
  AgentError,
  type ConversationQuery,
  type ConversationRecord,
  type ConversationTable,
  type LogRecord,
  type NewConversation,
} from "@vellumai/runtime";
import { type Selectable, sql } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";
import { addEntries } from "./entries.js";
import { erase } from "./erase.js";
import { digestOf, lockConversation, lockUser } from "./locks.js";

type ConversationRow = Selectable<Tables["vellum_conversations"]>;
type NewRow = Pick<ConversationRow, "id" | "incarnation" | "user_id" | "parent_id" | "metadata" | "last_seq">;

const insert = query(({ db, now }, row: NewRow) =>
  db
    .insertInto("vellum_conversations")
    .values({ ...row, created_at: now, updated_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .returning("id"),
);

const liftErasure = query(({ db }, digest: string) =>
  db.deleteFrom("vellum_erased_users").where("digest", "=", digest),
);

const selectOne = query(({ db }, id: string) =>
  db.selectFrom("vellum_conversations").selectAll().where("id", "=", id),
);

const selectPage = query(({ db }, { userId, parentId, after, limit }: ConversationQuery) => {
  let page = db
    .selectFrom("vellum_conversations")
    .selectAll()
    .orderBy("updated_at", "desc")
    .orderBy("id", "desc");
  page = parentId ? page.where("parent_id", "=", parentId) : page.where("parent_id", "is", null);
  if (userId) page = page.where("user_id", "=", userId);
  if (after) page = page.where(sql<boolean>`(updated_at, id) < (${after.updatedAt}, ${after.id})`);
  return limit ? page.limit(limit) : page;
});

const selectUnattended = query(({ db, now }, _: void) => {
  const running = db.selectFrom("vellum_conversations").select("id").where("status", "=", sql.lit("running"));
  const waiting = db.selectFrom("vellum_inbox").select("conversation_id as id");
  return db
    .selectFrom("vellum_conversations")
    .selectAll()
    .where("id", "in", running.union(waiting))
    .where("parent_id", "is", null)
    .where(sql<number>`coalesce(lease_expires_at, 0)`, "<=", now);
});

export function conversationTable(engine: Runner): ConversationTable {
  return {
    create: (conversation, entries) => engine.write(() => create(conversation, entries)),
    get: async (id) => (await engine.read(() => selectOne(id))).map(toRecord)[0] ?? null,
    async list({ userId, parentId, after, limit }) {
      const place = after && { updatedAt: after.updatedAt, id: after.id };
      return (await engine.read(() => selectPage({ userId, parentId, after: place, limit }))).map(toRecord);
    },
    unattended: async () => (await engine.read(selectUnattended)).map(toRecord),
    delete: (target) => engine.write(() => erase(target), { erases: true }),
  };
}

export function* create(conversation: NewConversation, entries: readonly LogRecord[]): Work<boolean> {
  const { id, incarnation, userId, parentId } = conversation;
  const digest = userId === null ? null : digestOf(userId);
  if (digest) yield* lockUser({ digest, alone: false });
  const isOrphan =
    parentId !== null && (yield* lockConversation({ id: parentId, change: false })).length === 0;
  const [inserted] = yield* insert({
    id,
    incarnation,
    user_id: userId,
    parent_id: parentId,
    metadata: JSON.stringify(conversation.metadata),
    last_seq: entries.at(-1)?.seq ?? 0,
  });
  if (!inserted) return false;
  if (isOrphan) {
    throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
  }
  if (digest) yield* liftErasure(digest);
  yield* addEntries(id, entries);
  return true;
}

export function toRecord(row: ConversationRow): ConversationRecord {
  return {
    id: row.id,
    incarnation: row.incarnation,
    userId: row.user_id,
    metadata: JSON.parse(row.metadata),
    parentId: row.parent_id,
    status: row.status,
    turnId: row.turn_id,
    lastSeq: row.last_seq,
    checkpointSeq: row.checkpoint_seq,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
  };
}
