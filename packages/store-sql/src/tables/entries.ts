import type { LogQuery, LogRecord } from "@vellumai/runtime";
import type { Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";

const insert = query(({ db }, rows: Tables["vellum_log"][]) => db.insertInto("vellum_log").values(rows));

const select = query(
  ({ db }, { id, after, before, turnId, types, limit, reverse }: LogQuery & { id: string }) => {
    let entries = db
      .selectFrom("vellum_log")
      .select("body")
      .where("conversation_id", "=", id)
      .orderBy("seq", reverse ? "desc" : "asc");
    if (after) entries = entries.where("seq", ">", after);
    if (before) entries = entries.where("seq", "<", before);
    if (turnId) entries = entries.where("turn_id", "=", turnId);
    if (types) entries = entries.where("type", "in", types);
    return limit ? entries.limit(limit) : entries;
  },
);

export const removeEntries = query(({ db }, { id, fromSeq }: { id: string; fromSeq: number }) =>
  db.deleteFrom("vellum_log").where("conversation_id", "=", id).where("seq", ">=", fromSeq),
);

export function* addEntries(id: string, entries: readonly LogRecord[]): Work<void> {
  const toRow = (entry: LogRecord): Tables["vellum_log"] => ({
    conversation_id: id,
    seq: entry.seq,
    type: entry.type,
    turn_id: entry.turnId,
    body: JSON.stringify(entry),
  });
  yield* inPieces(entries, (piece) => insert(piece.map(toRow)));
}

export function* readEntries(id: string, filter: LogQuery): Work<LogRecord[]> {
  const { after, before, turnId, types, limit, reverse } = filter;
  if (types?.length === 0) return [];
  const rows = yield* select({ id, after, before, turnId, types, limit, reverse });
  return rows.map(({ body }) => JSON.parse(body));
}
