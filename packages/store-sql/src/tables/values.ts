import { randomUUID } from "node:crypto";
import type { StoreEntry, StoreScan, StoreWrite } from "@vellumai/plugin-api";
import { AgentError, type ValueTable } from "@vellumai/runtime";
import { sql } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";
import { digestOf, lockConversation, lockUser } from "./locks.js";

type ValueRow = Tables["vellum_values"];
type Address = Pick<ValueRow, "plugin" | "key">;

/** Sorts after whatever can follow a prefix in a key of 1,024 bytes. */
const LAST_SUFFIX = "\u{10FFFF}".repeat(257);

/** Thrown to roll a batch back when an `ifVersion` does not match. */
const STALE = new AgentError("store_failed", "A key is not at the expected version.");

const selectOne = query(({ db, name }, { plugin, key, lock }: Address & { lock: boolean }) =>
  db
    .selectFrom("vellum_values")
    .select(["key", "value", "version"])
    .where("plugin", "=", plugin)
    .where("key", "=", key)
    .$if(lock && name === "postgres", (select) => select.forUpdate()),
);

interface Range extends Omit<StoreScan, "prefix"> {
  readonly plugin: string;
  readonly first: string;
  readonly last: string;
}

const selectRange = query(({ db }, { plugin, first, last, after, limit, reverse }: Range) => {
  let range = db.selectFrom("vellum_values").select(["key", "value", "version"]).where("plugin", "=", plugin);
  // SQLite seeks by the first of two bounds on a side, and `after` is the closer one.
  if (after) range = range.where("key", reverse ? "<" : ">", after);
  range = range
    .where("key", ">=", first)
    .where("key", "<=", last)
    .orderBy("key", reverse ? "desc" : "asc");
  return limit ? range.limit(limit) : range;
});

/** An absent key has no row to lock, so one is made, which the batch then overwrites or deletes. */
const claim = query(({ db }, address: Address) =>
  db
    .insertInto("vellum_values")
    .values({ ...address, version: "", value: "" })
    .onConflict((conflict) => conflict.doNothing())
    .returning("key"),
);

const upsert = query(({ db }, rows: ValueRow[]) =>
  db
    .insertInto("vellum_values")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["plugin", "key"]).doUpdateSet({
        version: sql`excluded.version`,
        conversation_id: sql`excluded.conversation_id`,
        user_id: sql`excluded.user_id`,
        value: sql`excluded.value`,
      }),
    ),
);

const remove = query(({ db }, { plugin, keys }: { plugin: string; keys: string[] }) =>
  db.deleteFrom("vellum_values").where("plugin", "=", plugin).where("key", "in", keys),
);

const selectErasure = query(({ db }, digest: string) =>
  db.selectFrom("vellum_erased_users").select("digest").where("digest", "=", digest),
);

export function valueTable(engine: Runner): ValueTable {
  return {
    get: async (plugin, key) =>
      (await engine.read(() => selectOne({ plugin, key, lock: false }))).map(toEntry)[0],
    async scan(plugin, { prefix = "", after, limit, reverse }) {
      const range = { plugin, first: prefix, last: prefix + LAST_SUFFIX, after, limit, reverse };
      return (await engine.read(() => selectRange(range))).map(toEntry);
    },
    write: (plugin, batch) =>
      engine
        .write(() => write(plugin, batch))
        .catch((error) => (error === STALE ? false : Promise.reject(error))),
  };
}

function* write(plugin: string, unordered: readonly StoreWrite[]): Work<true> {
  // Taking locks in one order keeps batches from deadlocking.
  const batch = unordered.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  const puts = batch.filter(({ value }) => value !== undefined);
  yield* requireOwners(puts);
  for (const { key, ifVersion } of batch) {
    if (ifVersion !== undefined && !(yield* isAtVersion({ plugin, key }, ifVersion))) throw STALE;
  }
  const version = randomUUID();
  const toRow = ({ key, value, conversationId, userId }: StoreWrite): ValueRow => ({
    plugin,
    key,
    version,
    conversation_id: conversationId ?? null,
    user_id: userId ?? null,
    value: JSON.stringify(value),
  });
  yield* inPieces(puts, (piece) => upsert(piece.map(toRow)));
  const deleted = batch.filter(({ value }) => value === undefined).map(({ key }) => key);
  yield* inPieces(deleted, (keys) => remove({ plugin, keys }));
  return true;
}

function* isAtVersion(address: Address, version: string | null): Work<boolean> {
  if (version === null) return (yield* claim(address)).length > 0;
  const [row] = yield* selectOne({ ...address, lock: true });
  return row?.version === version;
}

function* requireOwners(puts: readonly StoreWrite[]): Work<void> {
  for (const userId of new Set(puts.flatMap(({ userId }) => userId ?? []))) {
    const digest = digestOf(userId);
    yield* lockUser({ digest, alone: false });
    const [erasure] = yield* selectErasure(digest);
    if (erasure) throw new AgentError("owner_gone", "A key is tied to a user who was erased.");
  }
  for (const id of new Set(puts.flatMap(({ conversationId }) => conversationId ?? []))) {
    const [conversation] = yield* lockConversation({ id, change: false });
    if (!conversation) {
      throw new AgentError("owner_gone", "A key is tied to a conversation that does not exist.");
    }
  }
}

function toEntry({ key, value, version }: Pick<ValueRow, "key" | "value" | "version">): StoreEntry {
  return { key, value: JSON.parse(value), version };
}
