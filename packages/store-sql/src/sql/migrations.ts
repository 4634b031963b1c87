import sql from "sql-template-tag";
import { indexMetadata } from "../tables/metadata.js";
import type { Dialect } from "./dialects.js";
import type { Work } from "./engine.js";
import { ifGiven, query, run } from "./query.js";
import { NO_TENANT } from "./tenant.js";

/** Migration N takes a database from version N to N + 1. Add to the list; never edit a released one. */
export const MIGRATIONS: readonly ((dialect: Dialect) => Work<void>)[] = [
  (dialect) => runAll(firstSchema(dialect)),
  countInboxesAndIndexMetadata,
  (dialect) => runAll(thirdSchema(dialect)),
];

function* runAll(statements: readonly string[]): Work<void> {
  for (const statement of statements) yield* run(statement);
}

/** Adds tenants, suspensions and timers. It rewrites no row, so it needs little time and space however long the logs are. */
function thirdSchema(dialect: Dialect): string[] {
  const text = dialect === "postgres" ? 'text collate "C"' : "text";
  const cursor = "(coalesce(ordinal, position))";
  return [
    ...["conversations", "approvals", "feed"].map(
      (table) => `alter table vellum_${table} add column tenant_id ${text} not null default ''`,
    ),
    "alter table vellum_approvals add column kind text not null default 'approval'",
    "alter table vellum_approvals add column later text",
    `create table vellum_timers (
      position ${dialect === "postgres" ? "bigserial" : "integer"} primary key, tenant_id ${text} not null,
      conversation_id ${text} not null references vellum_conversations (id) on delete cascade,
      id ${text} not null, kind text not null, due_at bigint not null, body text not null,
      unique (id, conversation_id))`,
    "create index vellum_timers_conversation on vellum_timers (conversation_id)",
    "create index vellum_timers_due on vellum_timers (due_at, position)",
    "alter table vellum_feed add column ordinal bigint",
    `create table vellum_tenants (id ${text} not null primary key, last_ordinal bigint not null)`,
    ...["conversations_recent", "approvals_pending", "feed_user", "feed_conversation"].map(
      (index) => `drop index vellum_${index}`,
    ),
    "create index vellum_conversations_recent on vellum_conversations (tenant_id, updated_at, id) where parent_id is null",
    "create index vellum_approvals_pending on vellum_approvals (tenant_id, user_id) where answered = 0",
    `create index vellum_feed_tenant on vellum_feed (tenant_id, ${cursor})`,
    `create index vellum_feed_user on vellum_feed (user_digest, ${cursor}) where user_digest is not null`,
    `create index vellum_feed_conversation on vellum_feed (conversation_id, ${cursor})`,
    dialect === "postgres"
      ? `create or replace function vellum_feed_place() returns trigger language plpgsql set enable_seqscan = off as $$ begin
          perform pg_advisory_xact_lock(tg_relid::integer, 0);
          if new.tenant_id <> '' and new.ordinal is null then ${NEXT_ORDINAL} end if;
          update vellum_feed set position = default, ordinal = coalesce(ordinal, ${LAST_ORDINAL}) where position = new.position;
          return null;
        end $$`
      : `create trigger vellum_feed_place after insert on vellum_feed when new.tenant_id <> '' and new.ordinal is null begin
          ${NEXT_ORDINAL} update vellum_feed set ordinal = ${LAST_ORDINAL} where position = new.position;
        end`,
  ];
}

const NEXT_ORDINAL = `insert into vellum_tenants values (new.tenant_id, 1)
  on conflict (id) do update set last_ordinal = vellum_tenants.last_ordinal + 1;`;
const LAST_ORDINAL = "(select last_ordinal from vellum_tenants where id = new.tenant_id)";

function* countInboxesAndIndexMetadata(dialect: Dialect): Work<void> {
  const text = dialect === "postgres" ? 'text collate "C"' : "text";
  yield* runAll([
    "alter table vellum_conversations rename column has_inbox to inbox_length",
    `update vellum_conversations set inbox_length =
      (select count(*) from vellum_inbox where conversation_id = vellum_conversations.id) where inbox_length > 0`,
    "drop index vellum_inbox_conversation",
    "alter table vellum_inbox drop column token",
    "alter table vellum_inbox add column added_at bigint not null default 0",
    "create index vellum_inbox_conversation on vellum_inbox (conversation_id, position, id)",
    `create table vellum_metadata (
      pair ${text} not null, conversation_id ${text} not null references vellum_conversations (id) on delete cascade,
      primary key (pair, conversation_id)) ${dialect === "sqlite" ? "without rowid" : ""}`,
    "create index vellum_metadata_conversation on vellum_metadata (conversation_id)",
  ]);
  for (let after: string | undefined; ; ) {
    const rows: { id: string; metadata: string }[] = yield* query<{ id: string; metadata: string }>(sql`
      select id, metadata from vellum_conversations where metadata <> '{}'
      ${ifGiven(after, (id) => sql`and id > ${id}`)} order by id limit 1024`);
    if (rows.length === 0) return;
    yield* indexMetadata(
      NO_TENANT,
      rows.map(({ id, metadata }) => ({ id, metadata: JSON.parse(metadata) })),
    );
    after = rows.at(-1)?.id;
  }
}

/** `body`, `metadata` and `value` are JSON text: `jsonb` would reorder keys and refuse NUL. */
function firstSchema(dialect: Dialect): string[] {
  const isPostgres = dialect === "postgres";
  const text = isPostgres ? 'text collate "C"' : "text";
  const serial = isPostgres ? "bigserial primary key" : "integer primary key";
  const conversation = `conversation_id ${text} references vellum_conversations (id) on delete cascade`;
  return [
    "create table vellum_schema (version integer not null)",
    "insert into vellum_schema values (0)",

    `create table vellum_conversations (
      id ${text} not null primary key, incarnation text not null, user_id ${text}, parent_id ${text},
      status text not null default 'idle', turn_id ${text},
      last_seq bigint not null, checkpoint_seq bigint not null default 0,
      created_at bigint not null, updated_at bigint not null,
      epoch bigint not null default 0, lease_expires_at bigint, has_inbox integer not null default 0,
      metadata text not null)`,
    "create index vellum_conversations_recent on vellum_conversations (updated_at, id) where parent_id is null",
    "create index vellum_conversations_user on vellum_conversations (user_id, updated_at, id) where user_id is not null",
    "create index vellum_conversations_parent on vellum_conversations (parent_id) where parent_id is not null",
    "create index vellum_conversations_turn on vellum_conversations (turn_id) where turn_id is not null",
    "create index vellum_conversations_running on vellum_conversations (id) where status = 'running'",

    `create table vellum_log (
      ${conversation} not null, seq bigint not null, type text not null, turn_id ${text} not null,
      body text not null, primary key (conversation_id, seq))`,
    "create index vellum_log_turn on vellum_log (conversation_id, turn_id, seq)",

    `create table vellum_inbox (
      position ${serial}, ${conversation} not null, token text not null, id text not null, kind text not null,
      turn_id ${text} not null, body text not null)`,
    "create index vellum_inbox_conversation on vellum_inbox (conversation_id, position, token, kind, turn_id)",
    "create index vellum_inbox_turn on vellum_inbox (kind, turn_id)",

    `create table vellum_approvals (
      position ${serial}, id ${text} not null unique, ${conversation} not null, turn_id text not null,
      user_id ${text}, approver text, answered integer not null default 0, body text not null)`,
    "create index vellum_approvals_conversation on vellum_approvals (conversation_id)",
    "create index vellum_approvals_pending on vellum_approvals (user_id) where answered = 0",

    // Without `autoincrement`, SQLite would hand out the position of an erased last entry again.
    `create table vellum_feed (
      position ${serial} ${isPostgres ? "" : "autoincrement"}, user_digest ${text}, conversation_id ${text},
      turn_id text, body text not null)`,
    "create index vellum_feed_user on vellum_feed (user_digest, position) where user_digest is not null",
    "create index vellum_feed_conversation on vellum_feed (conversation_id, position)",

    `create table vellum_values (
      plugin ${text} not null, key ${text} not null, version text not null, ${conversation}, user_id ${text},
      value text not null, primary key (plugin, key))`,
    "create index vellum_values_conversation on vellum_values (conversation_id) where conversation_id is not null",
    "create index vellum_values_user on vellum_values (user_id) where user_id is not null",

    `create table vellum_erased_users (digest ${text} not null primary key)`,
    ...(isPostgres ? POSTGRES_ONLY : []),
  ];
}

const POSTGRES_ONLY = [
  // Sequence order is not commit order, so a feed entry takes its final position during the commit, under
  // a lock. The server alone holds that lock: a client that freezes mid-transaction delays nobody.
  // Planned while the table is small, the update would scan it for each row of a large commit.
  `create function vellum_feed_place() returns trigger language plpgsql set enable_seqscan = off as $$ begin
    perform pg_advisory_xact_lock(tg_relid::integer, 0);
    update vellum_feed set position = default where position = new.position;
    return null;
  end $$`,
  `create constraint trigger vellum_feed_place after insert on vellum_feed
    deferrable initially deferred for each row execute function vellum_feed_place()`,

  "create table vellum_receipts (id uuid primary key, at timestamptz not null default now())",
  "create index vellum_receipts_at on vellum_receipts (at)",
];
