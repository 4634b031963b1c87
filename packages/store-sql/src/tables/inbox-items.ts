import type { InboxItem } from "@vellumai/runtime";
import sql, { join } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";

/** Parsed items by token, in inbox order. */
type Items = Map<string, InboxItem>;

/** Less text than this is quicker to read again than to check. */
const WORTH_KEEPING = 8192;
const MAX_INBOXES = 256;

/**
 * Every append gives the whole inbox, so a long one is kept and only its new items are read. A token is random
 * and its item never changes, so nothing here can go stale, across rollbacks, processes or databases. The
 * references are weak, so that deleted text does not stay in memory.
 */
const recent = new Map<string, WeakRef<Items>>();

interface ItemRow {
  token: string;
  body: string;
}

export function* readInbox(id: string): Work<InboxItem[]> {
  const known = recent.get(id)?.deref();
  recent.delete(id);
  if (known) return keep(id, yield* refresh(id, known));
  const rows = yield* query<ItemRow>(
    sql`select token, body from vellum_inbox where conversation_id = ${id} order by position`,
  );
  const items: Items = new Map(rows.map(({ token, body }) => [token, JSON.parse(body)]));
  const length = rows.reduce((sum, { body }) => sum + body.length, 0);
  return length < WORTH_KEEPING ? [...items.values()] : keep(id, items);
}

function* refresh(id: string, known: Items): Work<Items> {
  const [row] = yield* query<{ tokens: string | null }>(
    sql`select string_agg(token, ' ' order by position) as tokens from vellum_inbox where conversation_id = ${id}`,
  );
  const tokens = row?.tokens?.split(" ") ?? [];
  const unknown = tokens.filter((token) => !known.has(token));
  const rows = yield* inPieces<string, ItemRow>(
    unknown,
    (piece) =>
      sql`select token, body from vellum_inbox where conversation_id = ${id} and token in (${join(piece)})`,
  );
  for (const { token, body } of rows) known.set(token, JSON.parse(body));
  const items: Items = new Map();
  for (const token of tokens) {
    // Outside a transaction, an item may be consumed between the two queries.
    const item = known.get(token);
    if (item) items.set(token, item);
  }
  return items;
}

function keep(id: string, items: Items): InboxItem[] {
  if (items.size > 0) recent.set(id, new WeakRef(items));
  if (recent.size > MAX_INBOXES) recent.delete(recent.keys().next().value as string);
  return [...items.values()];
}
