import { hash } from "node:crypto";
import type { DeletionTarget } from "@vellumai/runtime";
import sql, { join, type Sql } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { about, publish } from "./feed.js";
import { lockUser } from "./locks.js";

interface Removed {
  id: string;
  user_id: string | null;
  parent_id: string | null;
}

/** SQLite blocks the event loop while it erases, at about 5 ms for this many short conversations. */
const BATCH = 50;

/**
 * On SQLite, a large erasure takes several transactions. Each conversation goes with its subagents. The last
 * does the rest, including those that were started meanwhile, so that no stream of new ones keeps it going.
 */
export async function eraseInBatches(
  engine: Runner,
  tenant: Tenant,
  target: DeletionTarget,
  onErased?: (ids: readonly string[]) => void,
): Promise<string[]> {
  const some = sql`select id from vellum_conversations ${whereOf(tenant, target)}
    and parent_id is null and created_at <= ${Date.now()} limit ${BATCH}`;
  function* eraseSome(): Work<{ ids: string[]; isLast: boolean }> {
    const roots = yield* query<{ id: string }>(some, "sqlite");
    if (roots.length < BATCH) return { ids: yield* erase(tenant, target), isLast: true };
    const keys = roots.map(({ id }) => tenant.key(id));
    return { ids: yield* eraseTrees(tenant, sql`where id in (${join(keys)})`), isLast: false };
  }
  for (const batches: string[][] = []; ; ) {
    const { ids, isLast } = await engine.write({ erases: true }, eraseSome);
    batches.push(ids);
    if (isLast) return batches.flat();
    onErased?.(ids);
  }
}

export function* erase(tenant: Tenant, target: DeletionTarget): Work<string[]> {
  const userId = typeof target === "object" && "userId" in target ? target.userId : undefined;
  if (userId !== undefined) yield* lockUser(tenant.digest(userId), "erase");
  const ids = yield* eraseTrees(tenant, whereOf(tenant, target));
  if (target === "everything") yield* eraseAllUsersAndValues(tenant);
  if (userId !== undefined) {
    yield* query(sql`delete from vellum_values where user_id = ${tenant.key(userId)}`);
    yield* markErased(tenant, tenant.digest(userId));
  }
  return ids;
}

function whereOf(tenant: Tenant, target: DeletionTarget): Sql {
  if (typeof target === "string") return sql`where tenant_id = ${tenant.id} and parent_id is null`;
  if ("userId" in target) return sql`where user_id = ${tenant.key(target.userId)}`;
  const isSame = ifGiven(target.incarnation, (incarnation) => sql`and incarnation = ${incarnation}`);
  return sql`where id = ${tenant.key(target.id)} ${isSame}`;
}

function* eraseAllUsersAndValues(tenant: Tenant): Work<void> {
  const named = yield* query<{ digest: string }>(sql`
    select distinct user_digest as digest from vellum_feed
    where tenant_id = ${tenant.id} and user_digest is not null and conversation_id is not null`);
  const owners = yield* query<{ id: string }>(
    sql`select distinct user_id as id from vellum_values where ${tenant.owns("plugin")} and user_id is not null`,
  );
  yield* query(sql`delete from vellum_values where ${tenant.owns("plugin")}`);
  const digests = new Set([
    ...named.map(({ digest }) => digest),
    ...owners.map(({ id }) => tenant.digest(id)),
  ]);
  for (const digest of digests) yield* markErased(tenant, digest);
}

function* markErased(tenant: Tenant, userDigest: string): Work<void> {
  yield* query(sql`insert into vellum_erased_users (digest) values (${userDigest}) on conflict do nothing`);
  // An id may say who its user was, so theirs leave the feed too.
  const named = yield* query<{ id: string }>(
    sql`delete from vellum_feed where user_digest = ${userDigest} and conversation_id is not null returning conversation_id as id`,
  );
  const conversationDigests = [...new Set(named.map(({ id }) => hash("sha256", id)))].sort();
  yield* publish(tenant, [
    { userDigest, fact: { type: "user_erased", at: Date.now(), conversationDigests } },
  ]);
}

/** Logs, inboxes, approvals and tied values go with them, by foreign key. */
function removal(where: Sql): Sql {
  return sql`delete from vellum_conversations ${where} returning id, user_id, parent_id`;
}

function* eraseTrees(tenant: Tenant, where: Sql): Work<string[]> {
  const selected = yield* query<Removed>(removal(where));
  const generations = [selected.map(({ id }) => id)];
  for (const ids of generations) {
    const children = yield* inPieces<string, Removed>(ids, (piece) =>
      removal(sql`where parent_id in (${join(piece.map(tenant.key))})`),
    );
    if (children.length > 0) generations.push(children.map(({ id }) => id));
  }
  const erased = generations.flat();
  yield* inPieces(
    erased,
    (piece) =>
      sql`delete from vellum_feed where conversation_id in (${join(piece.map(tenant.key))}) and turn_id is not null`,
  );
  const at = Date.now();
  const roots = selected.filter((row) => row.parent_id === null).sort((a, b) => (a.id < b.id ? -1 : 1));
  yield* publish(
    tenant,
    roots.map(({ id, user_id }) =>
      about(tenant, user_id, { type: "conversation_deleted", conversationId: id, at }),
    ),
  );
  return erased;
}
