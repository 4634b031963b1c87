import type { LogQuery, LogRecord } from "@vellumai/runtime";
import sql, { bulk, join } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { ifGiven, inPieces, queryBodies } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";

export function* addEntries(tenant: Tenant, id: string, entries: readonly LogRecord[]): Work<void> {
  const toRow = (entry: LogRecord): unknown[] => [
    tenant.key(id),
    entry.seq,
    entry.type,
    entry.turnId,
    JSON.stringify(entry),
  ];
  yield* inPieces(
    entries,
    (piece) =>
      sql`insert into vellum_log (conversation_id, seq, type, turn_id, body) values ${bulk(piece.map(toRow))}`,
  );
}

export function* readEntries(tenant: Tenant, id: string, filter: LogQuery): Work<LogRecord[]> {
  const { after, before, turnId, types, limit, reverse } = filter;
  if (types?.length === 0) return [];
  return yield* queryBodies(sql`
    select body from vellum_log where conversation_id = ${tenant.key(id)}
    ${ifGiven(after, (seq) => sql`and seq > ${seq}`)}
    ${ifGiven(before, (seq) => sql`and seq < ${seq}`)}
    ${ifGiven(turnId, (turn) => sql`and turn_id = ${turn}`)}
    ${ifGiven(types, (names) => sql`and type in (${join(names)})`)}
    order by seq ${reverse ? sql`desc` : sql`asc`}
    ${ifGiven(limit, (count) => sql`limit ${count}`)}`);
}
