import type { JsonObject } from "@vellumai/plugin-api";
import sql, { bulk, empty, join, type Sql } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { inPieces } from "../sql/query.js";
import { digestOf } from "./locks.js";

/** Makes conversations findable by their metadata's text, numbers and booleans. */
export function* indexMetadata(conversations: readonly { id: string; metadata: JsonObject }[]): Work<void> {
  yield* inPieces(
    conversations.flatMap(({ id, metadata }) => pairsOf(metadata).map((pair) => [pair, id])),
    (piece) => sql`insert into vellum_metadata (pair, conversation_id) values ${bulk(piece)}`,
  );
}

/** More conditions for a query on conversations. */
export function hasMetadata(metadata: JsonObject): Sql {
  const conditions = pairsOf(metadata).map(
    (pair) => sql`and id in (select conversation_id from vellum_metadata where pair = ${pair})`,
  );
  return join([empty, ...conditions], " ");
}

/** Digests, since a value may be longer than an index allows. */
function pairsOf(metadata: JsonObject): string[] {
  return Object.entries(metadata)
    .filter(([, value]) => typeof value !== "object")
    .map((pair) => digestOf(JSON.stringify(pair)));
}
