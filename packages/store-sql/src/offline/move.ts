import type { JsonObject } from "@vellumai/plugin-api";
import { AgentError } from "@vellumai/runtime";
import sql, { join, raw, type Sql } from "sql-template-tag";
import type { Dialect } from "../sql/dialects.js";
import type { Work } from "../sql/engine.js";
import { migrate } from "../sql/migrate.js";
import { ifGiven, query } from "../sql/query.js";
import { NO_TENANT, Tenant } from "../sql/tenant.js";
import { about, publish } from "../tables/feed.js";
import { indexMetadata } from "../tables/metadata.js";
import { type ConversationRow, toRecord } from "../tables/rows.js";
import { requireStore, withSession } from "./session.js";
import { dataTables, lastPosition, type Table } from "./tables.js";

/** Names a conversation's tenant. Null leaves it where it is. */
export type TenantOf = (conversation: {
  readonly id: string;
  readonly userId: string | null;
  readonly metadata: JsonObject;
}) => string | null;

const KEY_COLUMNS = ["conversation_id", "user_id", "parent_id", "plugin"];
/** In the other tables, `id` is unique only within a conversation. */
const KEYED_BY_ID = ["vellum_conversations", "vellum_approvals"];

/**
 * Moves conversations that have no tenant into tenants that have not been used yet, in a store that no process has
 * open. All move or none does. Gives how many went to each tenant.
 */
export function moveToTenants(location: string, tenantOf: TenantOf): Promise<Map<string, number>> {
  return withSession(location, "change", async (session) => {
    await requireStore(session);
    await session.run(migrate(session.dialect, session.label));
    return session.run(moveAll(session.dialect, tenantOf));
  });
}

function* moveAll(dialect: Dialect, tenantOf: TenantOf): Work<Map<string, number>> {
  const tables = yield* dataTables(dialect);
  const counts = new Map<string, number>();
  const tenantsOfUsers = new Map<string, Set<string>>();
  for (let after: string | undefined; ; ) {
    const page: ConversationRow[] = yield* query<ConversationRow>(sql`
      select * from vellum_conversations where tenant_id || '' = '' and parent_id is null
      ${ifGiven(after, (id) => sql`and id > ${id}`)} order by id limit 256`);
    if (page.length === 0) break;
    after = page.at(-1)?.id;
    for (const row of page) {
      const { id, userId, metadata } = toRecord(row);
      const tenantId = checkTenantId(id, tenantOf({ id, userId, metadata }));
      if (tenantId === null) continue;
      if (!counts.has(tenantId)) yield* claim(dialect, new Tenant(tenantId));
      counts.set(tenantId, (counts.get(tenantId) ?? 0) + 1);
      yield* moveTree(tables, new Tenant(tenantId), row);
      if (userId !== null)
        tenantsOfUsers.set(userId, (tenantsOfUsers.get(userId) ?? new Set<string>()).add(tenantId));
    }
  }
  for (const [userId, tenantIds] of tenantsOfUsers) yield* followUser(tables, userId, tenantIds);
  const moves = [...counts.keys()].map((tenantId) =>
    about(NO_TENANT, null, { type: "conversations_moved", at: Date.now(), tenantId }),
  );
  yield* publish(NO_TENANT, moves);
  return counts;
}

function checkTenantId(conversationId: string, id: unknown): string | null {
  if (id === null) return null;
  if (typeof id === "string" && /^[^\p{Cc}\p{Cs}]+$/u.test(id) && Buffer.byteLength(id) <= 256) return id;
  const message = `Conversation "${conversationId}" was given the tenant ${JSON.stringify(id)}.`;
  throw new AgentError(
    "invalid_input",
    `${message} Give an id of up to 256 bytes, or null. Nothing was moved.`,
  );
}

/** Feed entries keep their numbers, since plugins have stored those, and the tenant's next ones follow them all. */
function* claim(dialect: Dialect, tenant: Tenant): Work<void> {
  const used = yield* query(sql`
    select 1 from vellum_tenants where id = ${tenant.id}
    union all select 1 from vellum_conversations where tenant_id = ${tenant.id} and parent_id is null
    union all select 1 from vellum_values where ${tenant.owns("plugin")} limit 1`);
  if (used.length > 0) {
    throw new AgentError(
      "invalid_input",
      `The tenant "${tenant.id}" has been used already. Nothing was moved.`,
    );
  }
  yield* query(sql`insert into vellum_tenants values (${tenant.id}, ${yield* lastPosition(dialect)})`);
}

function* moveTree(tables: readonly Table[], tenant: Tenant, row: ConversationRow): Work<void> {
  const [conversations, ...others] = tables as [Table, ...Table[]];
  const { id, user_id: userId } = row;
  yield* copyRows(conversations, tenant, sql`id = ${id}`);
  yield* indexMetadata(tenant, [toRecord(row)]);
  for (const table of others.filter(({ columns }) => columns.includes("conversation_id"))) {
    if (table.name === "vellum_metadata") continue;
    const changes = [...changesOf(table, tenant, userId)].map(
      ([column, value]) => sql`${raw(column)} = ${value}`,
    );
    // An earlier conversation of the same id may have been another user's.
    const isOwn = table.name !== "vellum_feed" ? sql`true` : isUsers(userId);
    yield* query(
      sql`update ${raw(table.name)} set ${join(changes)} where conversation_id = ${id} and ${isOwn}`,
    );
  }
  for (const child of yield* query<ConversationRow>(
    sql`select * from vellum_conversations where parent_id = ${id}`,
  )) {
    yield* moveTree(tables, tenant, child);
  }
  yield* query(sql`delete from vellum_conversations where id = ${id}`);
}

/**
 * What belongs to a user and to none of their conversations, such as imported memories and word of deletions, goes
 * to each of their tenants. It stays behind only while a conversation of theirs does.
 */
function* followUser(tables: readonly Table[], userId: string, tenantIds: Iterable<string>): Work<void> {
  const [left] = yield* query(sql`select 1 from vellum_conversations where user_id = ${userId} limit 1`);
  const theirs = new Map([
    ["vellum_values", sql`user_id = ${userId} and conversation_id is null`],
    [
      "vellum_feed",
      sql`${isUsers(userId)} and not exists (select 1 from vellum_conversations
        where id = vellum_feed.conversation_id and user_id = ${userId})`,
    ],
  ]);
  for (const table of tables) {
    const where = theirs.get(table.name);
    if (!where) continue;
    for (const id of tenantIds) yield* copyRows(table, new Tenant(id), where, userId);
    if (!left) yield* query(sql`delete from ${raw(table.name)} where ${where}`);
  }
}

function isUsers(userId: string | null): Sql {
  return userId === null ? sql`user_digest is null` : sql`user_digest = ${NO_TENANT.digest(userId)}`;
}

function* copyRows(table: Table, tenant: Tenant, where: Sql, userId: string | null = null): Work<void> {
  const changes = changesOf(table, tenant, userId);
  const columns = table.columns.filter((column) => column !== "position");
  yield* query(sql`
    insert into ${raw(table.name)} (${raw(columns.join(", "))})
    select ${join(columns.map((column) => changes.get(column) ?? raw(column)))} from ${raw(table.name)} where ${where}`);
}

/** What each column of a row becomes in the tenant, for those that change. */
function changesOf({ name, columns }: Table, tenant: Tenant, userId: string | null): Map<string, Sql> {
  const keys = KEYED_BY_ID.includes(name) ? [...KEY_COLUMNS, "id"] : KEY_COLUMNS;
  const all: [string, Sql][] = [
    ...keys.map((column): [string, Sql] => [column, sql`${tenant.key("")} || ${raw(column)}`]),
    ["tenant_id", sql`${tenant.id}`],
    ["user_digest", sql`${userId === null ? null : tenant.digest(userId)}`],
    ["ordinal", raw("position")],
  ];
  return new Map(all.filter(([column]) => columns.includes(column)));
}
