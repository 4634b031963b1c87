import { randomUUID } from "node:crypto";
import type { StoreEntry, StoreWrite } from "@vellumai/plugin-api";
import { AgentError, type ValueTable } from "@vellumai/runtime";
import sql, { bulk, join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { lockConversation, lockUser } from "./locks.js";

interface ValueRow {
  key: string;
  value: string;
  version: string;
}

/** Sorts after whatever can follow a prefix in a key of 1,024 bytes. */
const LAST_SUFFIX = "\u{10FFFF}".repeat(257);

/** Thrown to roll a batch back when an `ifVersion` does not match. */
const STALE = new AgentError("store_failed", "A key is not at the expected version.");

export function valueTable(engine: Runner, tenant: Tenant): ValueTable {
  return {
    async get(plugin, key) {
      const select = sql`select key, value, version from vellum_values where plugin = ${tenant.key(plugin)} and key = ${key}`;
      return (await engine.select<ValueRow>(select)).map(toEntry)[0];
    },
    async scan(plugin, { prefix = "", after, limit, reverse }) {
      // SQLite seeks by the first of two bounds on a side, and `after` is the closer one.
      const rows = await engine.select<ValueRow>(sql`
        select key, value, version from vellum_values where plugin = ${tenant.key(plugin)}
        ${ifGiven(after, (key) => (reverse ? sql`and key < ${key}` : sql`and key > ${key}`))}
        and key >= ${prefix} and key <= ${prefix + LAST_SUFFIX}
        order by key ${reverse ? sql`desc` : sql`asc`}
        ${ifGiven(limit, (count) => sql`limit ${count}`)}`);
      return rows.map(toEntry);
    },
    write: (plugin, batch) =>
      engine
        .write({ deletes: batch.some(({ value }) => value === undefined) }, () =>
          write(tenant, plugin, batch),
        )
        .catch((error) => (error === STALE ? false : Promise.reject(error))),
  };
}

function* write(tenant: Tenant, plugin: string, unordered: readonly StoreWrite[]): Work<true> {
  // Taking locks in one order keeps batches from deadlocking.
  const batch = unordered.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  const puts = batch.filter(({ value }) => value !== undefined);
  yield* requireOwners(tenant, puts);
  for (const { key, ifVersion } of batch) {
    if (ifVersion !== undefined && !(yield* isAtVersion(tenant, plugin, key, ifVersion))) throw STALE;
  }
  const version = randomUUID();
  const toRow = ({ key, value, conversationId, userId }: StoreWrite): unknown[] => [
    tenant.key(plugin),
    key,
    version,
    tenant.key(conversationId),
    tenant.key(userId),
    JSON.stringify(value),
  ];
  yield* inPieces(
    puts,
    (piece) => sql`
      insert into vellum_values (plugin, key, version, conversation_id, user_id, value) values ${bulk(piece.map(toRow))}
      on conflict (plugin, key) do update set version = excluded.version, value = excluded.value,
        conversation_id = excluded.conversation_id, user_id = excluded.user_id`,
  );
  const deleted = batch.filter(({ value }) => value === undefined).map(({ key }) => key);
  yield* inPieces(
    deleted,
    (keys) => sql`delete from vellum_values where plugin = ${tenant.key(plugin)} and key in (${join(keys)})`,
  );
  return true;
}

function* isAtVersion(tenant: Tenant, plugin: string, key: string, version: string | null): Work<boolean> {
  if (version === null) {
    // An absent key has no row to lock, so one is made, which the batch then overwrites or deletes.
    const [claimed] = yield* query(sql`
      insert into vellum_values (plugin, key, version, value) values (${tenant.key(plugin)}, ${key}, '', '')
      on conflict do nothing returning key`);
    return claimed !== undefined;
  }
  const [row] = yield* query(
    sql`select version from vellum_values where plugin = ${tenant.key(plugin)} and key = ${key} for update`,
  );
  return row?.version === version;
}

function* requireOwners(tenant: Tenant, puts: readonly StoreWrite[]): Work<void> {
  for (const userId of new Set(puts.flatMap(({ userId }) => userId ?? []))) {
    const digest = tenant.digest(userId);
    yield* lockUser(digest, "keep");
    const [erasure] = yield* query(sql`select digest from vellum_erased_users where digest = ${digest}`);
    if (erasure) throw new AgentError("owner_gone", "A key is tied to a user who was erased.");
  }
  for (const id of new Set(puts.flatMap(({ conversationId }) => conversationId ?? []))) {
    if (!(yield* lockConversation(tenant, id, "keep"))) {
      throw new AgentError("owner_gone", "A key is tied to a conversation that does not exist.");
    }
  }
}

function toEntry({ key, value, version }: ValueRow): StoreEntry {
  return { key, value: JSON.parse(value), version };
}
