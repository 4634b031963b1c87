import { hash } from "node:crypto";
import type { DeletionTarget } from "@vellumai/runtime";
import sql, { empty, join, type Sql } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import { publish } from "./feed.js";
import { digestOf, lockUser } from "./locks.js";

interface Removed {
  id: string;
  user_id: string | null;
  parent_id: string | null;
}

export function* erase(target: DeletionTarget): Work<string[]> {
  if (target === "all") return yield* eraseTrees(empty);
  if ("id" in target) {
    const isSame = ifGiven(target.incarnation, (incarnation) => sql`and incarnation = ${incarnation}`);
    return yield* eraseTrees(sql`where id = ${target.id} ${isSame}`);
  }
  const { userId } = target;
  const digest = digestOf(userId);
  yield* lockUser(digest, "erase");
  const ids = yield* eraseTrees(sql`where user_id = ${userId}`);
  yield* query(sql`delete from vellum_values where user_id = ${userId}`);
  yield* query(sql`insert into vellum_erased_users (digest) values (${digest}) on conflict do nothing`);
  // An id may say who its user was, so theirs leave the feed too.
  const named = yield* query<{ id: string }>(
    sql`delete from vellum_feed where user_digest = ${digest} and conversation_id is not null returning conversation_id as id`,
  );
  const conversationDigests = [...new Set(named.map(({ id }) => hash("sha256", id)))].sort();
  yield* publish([{ userId, fact: { type: "user_erased", at: Date.now(), conversationDigests } }]);
  return ids;
}

/** Logs, inboxes, approvals and tied values go with them, by foreign key. */
function removal(where: Sql): Sql {
  return sql`delete from vellum_conversations ${where} returning id, user_id, parent_id`;
}

function* eraseTrees(where: Sql): Work<string[]> {
  const selected = yield* query<Removed>(removal(where));
  const generations = [selected.map(({ id }) => id)];
  for (const ids of generations) {
    const children = yield* inPieces<string, Removed>(ids, (piece) =>
      removal(sql`where parent_id in (${join(piece)})`),
    );
    if (children.length > 0) generations.push(children.map(({ id }) => id));
  }
  const erased = generations.flat();
  yield* inPieces(
    erased,
    (piece) => sql`delete from vellum_feed where conversation_id in (${join(piece)}) and turn_id is not null`,
  );
  const at = Date.now();
  const roots = selected.filter((row) => row.parent_id === null).sort((a, b) => (a.id < b.id ? -1 : 1));
  yield* publish(
    roots.map(({ id, user_id }) => ({
      userId: user_id,
      fact: { type: "conversation_deleted", conversationId: id, at },
    })),
  );
  return erased;
}
