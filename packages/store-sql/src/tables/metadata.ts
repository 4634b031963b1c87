import type { JsonObject } from "@vellumai/plugin-api";
import sql, { bulk, empty, join, type Sql } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { inPieces } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";

/** Makes conversations findable by their metadata's text, numbers and booleans. */
export function* indexMetadata(
  tenant: Tenant,
  conversations: readonly { id: string; metadata: JsonObject }[],
): Work<void> {
  yield* inPieces(
    conversations.flatMap(({ id, metadata }) =>
      pairsOf(tenant, metadata).map((pair) => [pair, tenant.key(id)]),
    ),
    (piece) => sql`insert into vellum_metadata (pair, conversation_id) values ${bulk(piece)}`,
  );
}

/** More conditions for a query on conversations. If that has few to look at, others' matches are not read. */
export function hasMetadata(tenant: Tenant, metadata: JsonObject, areFew: boolean): Sql {
  const own = areFew ? sql`and conversation_id = vellum_conversations.id` : empty;
  const conditions = pairsOf(tenant, metadata).map(
    (pair) => sql`and id in (select conversation_id from vellum_metadata where pair = ${pair} ${own})`,
  );
  return join([empty, ...conditions], " ");
}

/** Digests, since a value may be longer than an index allows. */
function pairsOf(tenant: Tenant, metadata: JsonObject): string[] {
  return Object.entries(metadata)
    .filter(([, value]) => typeof value !== "object")
    .map((pair) => tenant.digest(JSON.stringify(pair)));
}
