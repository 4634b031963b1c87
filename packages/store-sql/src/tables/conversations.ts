import {
  AgentError,
  type ConversationQuery,
  type ConversationRecord,
  type ConversationStatus,
  type ConversationTable,
  type LogRecord,
  type NewConversation,
} from "@vellumai/runtime";
import sql from "sql-template-tag";
import type { Runner, Step, Work } from "../sql/engine.js";
import { ifGiven, query } from "../sql/query.js";
import { addEntries } from "./entries.js";
import { erase } from "./erase.js";
import { digestOf, lockConversation, lockUser } from "./locks.js";

export interface ConversationRow {
  id: string;
  incarnation: string;
  user_id: string | null;
  parent_id: string | null;
  status: ConversationStatus;
  turn_id: string | null;
  last_seq: number;
  checkpoint_seq: number;
  created_at: number;
  updated_at: number;
  epoch: number;
  /** Null while nobody holds the lease. */
  lease_expires_at: number | null;
  /** 1 while the inbox has items, which saves each append a query. */
  has_inbox: number;
  metadata: string;
}

export function conversationTable(engine: Runner): ConversationTable {
  const select = async (statement: Step): Promise<ConversationRecord[]> =>
    (await engine.read(() => query<ConversationRow>(statement))).map(toRecord);
  return {
    create: (conversation, entries) => engine.write(() => create(conversation, entries)),
    get: async (id) =>
      (await select(() => sql`select * from vellum_conversations where id = ${id}`))[0] ?? null,
    list: (filter) => select(page(filter)),
    unattended: () => select(unattended),
    delete: (target) => engine.write(() => erase(target), { erases: true }),
  };
}

function page({ userId, parentId, after, limit }: ConversationQuery): Step {
  return () => sql`
    select * from vellum_conversations
    where parent_id ${parentId === undefined ? sql`is null` : sql`= ${parentId}`}
    ${ifGiven(userId, (id) => sql`and user_id = ${id}`)}
    ${ifGiven(after, ({ updatedAt, id }) => sql`and (updated_at, id) < (${updatedAt}, ${id})`)}
    order by updated_at desc, id desc
    ${ifGiven(limit, (count) => sql`limit ${count}`)}`;
}

const unattended: Step = ({ now }) => sql`
  select * from vellum_conversations
  where id in (select id from vellum_conversations where status = 'running' union select conversation_id from vellum_inbox)
  and parent_id is null and coalesce(lease_expires_at, 0) <= ${now}`;

export function* create(conversation: NewConversation, entries: readonly LogRecord[]): Work<boolean> {
  const { id, incarnation, userId, parentId, metadata } = conversation;
  const digest = userId === null ? null : digestOf(userId);
  if (digest) yield* lockUser(digest, "keep");
  const isOrphan = parentId !== null && !(yield* lockConversation(parentId, "keep"));
  const lastSeq = entries.at(-1)?.seq ?? 0;
  const [inserted] = yield* query(
    ({ now }) => sql`
      insert into vellum_conversations (id, incarnation, user_id, parent_id, metadata, last_seq, created_at, updated_at)
      values (${id}, ${incarnation}, ${userId}, ${parentId}, ${JSON.stringify(metadata)}, ${lastSeq}, ${now}, ${now})
      on conflict do nothing returning id`,
  );
  if (!inserted) return false;
  if (isOrphan) {
    throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
  }
  if (digest) yield* query(sql`delete from vellum_erased_users where digest = ${digest}`);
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
