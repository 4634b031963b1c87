import type { JsonObject } from "@vellumai/plugin-api";
import {
  AgentError,
  type ConversationQuery,
  type ConversationRecord,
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
import { hasMetadata, indexMetadata } from "./metadata.js";
import { type ConversationRow, toRecord } from "./rows.js";

export function conversationTable(engine: Runner): ConversationTable {
  const select = async (statement: Step): Promise<ConversationRecord[]> =>
    (await engine.read(() => query<ConversationRow>(statement))).map(toRecord);
  return {
    create: async (conversation, entries) =>
      (await engine.write(() => create(conversation, entries))) !== undefined,
    update: (id, metadata, incarnation) =>
      engine.write(() => update(id, metadata, incarnation), { lane: id, deletes: true }),
    get: async (id) =>
      (await select(() => sql`select * from vellum_conversations where id = ${id}`))[0] ?? null,
    list: (filter) => select(page(filter)),
    unattended: (forMs = 0) => select(unattended(forMs)),
    delete: (target) => engine.write(() => erase(target), { erases: true }),
  };
}

function page({ userId, parentId, metadata, after, limit }: ConversationQuery): Step {
  return () => sql`
    select * from vellum_conversations
    where parent_id ${parentId === undefined ? sql`is null` : sql`= ${parentId}`}
    ${ifGiven(userId, (id) => sql`and user_id = ${id}`)}
    ${ifGiven(metadata, hasMetadata)}
    ${ifGiven(after, ({ updatedAt, id }) => sql`and (updated_at, id) < (${updatedAt}, ${id})`)}
    order by updated_at desc, id desc
    ${ifGiven(limit, (count) => sql`limit ${count}`)}`;
}

function unattended(forMs: number): Step {
  return ({ now }) => sql`
    select * from vellum_conversations where id in (
      select id from vellum_conversations where status = 'running' and updated_at <= ${now} - ${forMs}
      union select conversation_id from vellum_inbox where added_at <= ${now} - ${forMs})
    and parent_id is null and coalesce(lease_expires_at, 0) <= ${now} - ${forMs}`;
}

/** Gives the new row, or nothing if the id is taken. */
export function* create(
  conversation: NewConversation,
  entries: readonly LogRecord[],
): Work<ConversationRow | undefined> {
  const { id, incarnation, userId, parentId, metadata } = conversation;
  const digest = userId === null ? null : digestOf(userId);
  if (digest) yield* lockUser(digest, "keep");
  const isOrphan = parentId !== null && !(yield* lockConversation(parentId, "keep"));
  const lastSeq = entries.at(-1)?.seq ?? 0;
  const [inserted] = yield* query<ConversationRow>(
    ({ now }) => sql`
      insert into vellum_conversations (id, incarnation, user_id, parent_id, metadata, last_seq, created_at, updated_at)
      values (${id}, ${incarnation}, ${userId}, ${parentId}, ${JSON.stringify(metadata)}, ${lastSeq}, ${now}, ${now})
      on conflict do nothing returning *`,
  );
  if (!inserted) return undefined;
  if (isOrphan) {
    throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
  }
  if (digest) yield* query(sql`delete from vellum_erased_users where digest = ${digest}`);
  yield* addEntries(id, entries);
  yield* indexMetadata([conversation]);
  return inserted;
}

function* update(id: string, changes: JsonObject, incarnation?: string): Work<ConversationRecord | null> {
  const row = yield* lockConversation(id, "change");
  if (!row || (incarnation ?? row.incarnation) !== row.incarnation) return null;
  const record = toRecord(row);
  const merged = Object.entries({ ...record.metadata, ...changes });
  const metadata = Object.fromEntries(merged.filter(([key]) => changes[key] !== null));
  yield* query(sql`update vellum_conversations set metadata = ${JSON.stringify(metadata)} where id = ${id}`);
  yield* query(sql`delete from vellum_metadata where conversation_id = ${id}`);
  yield* indexMetadata([{ id, metadata }]);
  return { ...record, metadata };
}
