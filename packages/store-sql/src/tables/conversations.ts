import {
  AgentError,
  type ConversationRecord,
  type ConversationTable,
  type LogRecord,
  type NewConversation,
} from "@vellumai/runtime";
import sql, { empty, type Sql } from "sql-template-tag";
import { NOW } from "../sql/dialects.js";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { addEntries } from "./entries.js";
import { eraseInBatches } from "./erase.js";
import { lockConversation, lockUser } from "./locks.js";
import { hasMetadata, indexMetadata } from "./metadata.js";
import { type ConversationRow, toRecord } from "./rows.js";

export function conversationTable(engine: Runner, tenant: Tenant): ConversationTable {
  const select = async (statement: Sql): Promise<ConversationRecord[]> =>
    (await engine.select<ConversationRow>(statement)).map(toRecord);
  return {
    create: async (conversation, entries) =>
      (await engine.write({}, () => create(tenant, conversation, entries))) !== undefined,
    update: (id, changes, incarnation) =>
      engine.write({ lane: tenant.lane(id), deletes: true }, function* () {
        const row = yield* lockConversation(tenant, id, "change");
        if (!row || (incarnation ?? row.incarnation) !== row.incarnation) return null;
        const record = toRecord(row);
        const merged = Object.entries({ ...record.metadata, ...changes });
        const metadata = Object.fromEntries(merged.filter(([key]) => changes[key] !== null));
        yield* query(
          sql`update vellum_conversations set metadata = ${JSON.stringify(metadata)} where id = ${tenant.key(id)}`,
        );
        yield* query(sql`delete from vellum_metadata where conversation_id = ${tenant.key(id)}`);
        yield* indexMetadata(tenant, [{ id, metadata }]);
        return { ...record, metadata };
      }),
    get: async (id) =>
      (await select(sql`select * from vellum_conversations where id = ${tenant.key(id)}`))[0] ?? null,
    async list({ userId, parentId, metadata, after, limit }) {
      // Any of these is confined to the tenant already, and has a narrower index than the tenant's.
      const isNarrowed =
        userId !== undefined || parentId !== undefined || Object.keys(metadata ?? {}).length > 0;
      return select(sql`
        select * from vellum_conversations
        where parent_id ${parentId === undefined ? sql`is null` : sql`= ${tenant.key(parentId)}`}
        ${ifGiven(userId, (id) => sql`and user_id = ${tenant.key(id)}`)}
        and ${isNarrowed ? sql`tenant_id || ''` : sql`tenant_id`} = ${tenant.id}
        ${ifGiven(metadata, (pairs) => hasMetadata(tenant, pairs, userId !== undefined || parentId !== undefined))}
        ${ifGiven(after, ({ updatedAt, id }) => sql`and (updated_at, id) < (${updatedAt}, ${tenant.key(id)})`)}
        order by updated_at desc, id desc
        ${ifGiven(limit, (count) => sql`limit ${count}`)}`);
    },
    unattended: (forMs = 0) =>
      select(sql`
        select * from vellum_conversations where id in (
          select id from vellum_conversations where status = 'running' and updated_at <= ${NOW} - ${forMs}
          union select conversation_id from vellum_inbox where added_at <= ${NOW} - ${forMs})
        and parent_id is null and coalesce(lease_expires_at, 0) <= ${NOW} - ${forMs}
        ${tenant.id ? sql`and tenant_id || '' = ${tenant.id}` : empty}`),
    delete: (...given) => eraseInBatches(engine, tenant, ...given),
  };
}

/** Gives the new row, or nothing if the id is taken. */
export function* create(
  tenant: Tenant,
  conversation: NewConversation,
  entries: readonly LogRecord[],
): Work<ConversationRow | undefined> {
  const { id, incarnation, userId, parentId, metadata } = conversation;
  const digest = userId === null ? null : tenant.digest(userId);
  if (digest) yield* lockUser(digest, "keep");
  const isOrphan = parentId !== null && !(yield* lockConversation(tenant, parentId, "keep"));
  const lastSeq = entries.at(-1)?.seq ?? 0;
  const [inserted] = yield* query<ConversationRow>(sql`
    insert into vellum_conversations
      (tenant_id, id, incarnation, user_id, parent_id, metadata, last_seq, created_at, updated_at)
    values (${tenant.id}, ${tenant.key(id)}, ${incarnation}, ${tenant.key(userId)}, ${tenant.key(parentId)},
      ${JSON.stringify(metadata)}, ${lastSeq}, ${NOW}, ${NOW})
    on conflict do nothing returning *`);
  if (!inserted) return undefined;
  if (isOrphan) {
    throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
  }
  if (digest) yield* query(sql`delete from vellum_erased_users where digest = ${digest}`);
  yield* addEntries(tenant, id, entries);
  yield* indexMetadata(tenant, [conversation]);
  return inserted;
}
