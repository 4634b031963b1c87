import type {
  CancelItem,
  InboxItem,
  InboxTable,
  LeaseGrant,
  NewConversation,
  SendItem,
  SendOutcome,
} from "@vellumai/runtime";
import sql, { join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import { create } from "./conversations.js";
import { lockConversation } from "./locks.js";
import { toGrant } from "./rows.js";

export function inboxTable(engine: Runner): InboxTable {
  return {
    send: (conversation, item, maxQueued, leaseMs) =>
      engine.write(() => send(conversation, item, maxQueued, leaseMs), { lane: conversation.id }),
    cancel: (item) => engine.write(() => cancel(item)),
    list: (conversationId, skip) => engine.read(() => readInbox(conversationId, skip)),
    async cancelled() {
      const rows = await engine.read(() =>
        query<{ id: string }>(sql`select conversation_id as id from vellum_inbox where kind = 'cancel'`),
      );
      return [...new Set(rows.map(({ id }) => id))];
    },
  };
}

export function* readInbox(id: string, skip = 0): Work<InboxItem[]> {
  const rows = yield* query<{ body: string }>(
    sql`select body from vellum_inbox where conversation_id = ${id} order by position limit ${Infinity} offset ${skip}`,
  );
  return rows.map(({ body }) => JSON.parse(body));
}

/**
 * The caller has locked the conversation, so positions are in commit order. With `leaseMs`, this takes the
 * lease too.
 */
export function* addItem(id: string, item: InboxItem, leaseMs?: number): Work<void> {
  yield* query(
    ({ now }) => sql`
      insert into vellum_inbox (conversation_id, id, kind, turn_id, added_at, body)
      values (${id}, ${item.id}, ${item.kind}, ${item.turnId}, ${now}, ${JSON.stringify(item)})`,
  );
  yield* query(
    ({ now }) => sql`
      update vellum_conversations set inbox_length = inbox_length + 1
      ${ifGiven(leaseMs, (ms) => sql`, epoch = epoch + 1, lease_expires_at = ${now} + ${ms}`)} where id = ${id}`,
  );
}

/** Gives how many of them were there. The caller corrects `inbox_length`. */
export function* removeItems(id: string, itemIds: readonly string[]): Work<number> {
  const removed = yield* inPieces(
    itemIds,
    (piece) =>
      sql`delete from vellum_inbox where conversation_id = ${id} and id in (${join(piece)}) returning id`,
  );
  return removed.length;
}

function* send(
  conversation: NewConversation,
  item: SendItem,
  maxQueued: number,
  leaseMs?: number,
): Work<SendOutcome | LeaseGrant> {
  const { id } = conversation;
  const known = yield* lockConversation(id, "change");
  const row = known ?? (yield* create(conversation, []));
  if (!row) return yield* send(conversation, item, maxQueued, leaseMs);
  if (row.user_id !== conversation.userId || row.parent_id !== null) return "foreign";
  if (known && (yield* hasTurn(id, item.turnId))) return "duplicate";
  if (row.inbox_length >= maxQueued) {
    const [counted] = yield* query(
      sql`select count(*) as sends from vellum_inbox where conversation_id = ${id} and kind = 'send'`,
    );
    if (Number(counted?.sends) >= maxQueued) return "full";
  }
  const takesLease = leaseMs !== undefined && row.lease_expires_at === null;
  yield* addItem(id, item, takesLease ? leaseMs : undefined);
  if (!takesLease) return "queued";
  return toGrant(
    { ...row, epoch: row.epoch + 1 },
    row.inbox_length > 0 ? yield* readInbox(id) : [item],
    false,
  );
}

function* hasTurn(id: string, turnId: string): Work<boolean> {
  const found = yield* query(sql`
    select turn_id from vellum_log where conversation_id = ${id} and turn_id = ${turnId}
    union all select turn_id from vellum_inbox where kind = 'send' and turn_id = ${turnId} and conversation_id = ${id}
    limit 1`);
  return found.length > 0;
}

function* cancel(item: CancelItem): Work<string | null> {
  const id = yield* conversationOf(item.turnId);
  if (id === undefined) return null;
  yield* lockConversation(id, "change");
  const endedMeanwhile = (yield* conversationOf(item.turnId)) === undefined;
  if (endedMeanwhile) return null;
  const [repeat] = yield* query(
    sql`select id from vellum_inbox where kind = 'cancel' and turn_id = ${item.turnId}`,
  );
  if (!repeat) yield* addItem(id, item);
  return id;
}

/** The root conversation in which the turn is unfinished or queued. */
function* conversationOf(turnId: string): Work<string | undefined> {
  const [row] = yield* query<{ id: string }>(sql`
    select id from vellum_conversations where parent_id is null and id in (
      select id from vellum_conversations where turn_id = ${turnId}
      union select conversation_id from vellum_inbox where kind = 'send' and turn_id = ${turnId})`);
  return row?.id;
}
