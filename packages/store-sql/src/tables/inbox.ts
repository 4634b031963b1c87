import { randomBytes } from "node:crypto";
import type {
  CancelItem,
  InboxItem,
  InboxTable,
  NewConversation,
  SendItem,
  SendOutcome,
} from "@vellumai/runtime";
import sql, { join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { create } from "./conversations.js";
import { readInbox } from "./inbox-items.js";
import { lockConversation } from "./locks.js";

export function inboxTable(engine: Runner): InboxTable {
  return {
    send: (conversation, item, maxQueued) =>
      engine.write(() => send(conversation, item, maxQueued), { lane: conversation.id }),
    cancel: (item) => engine.write(() => cancel(item)),
    list: (conversationId) => engine.read(() => readInbox(conversationId)),
    async cancelled() {
      const rows = await engine.read(() =>
        query<{ id: string }>(sql`select conversation_id as id from vellum_inbox where kind = 'cancel'`),
      );
      return [...new Set(rows.map(({ id }) => id))];
    },
  };
}

/** The caller has locked the conversation, so positions are in commit order. */
export function* addItem(id: string, item: InboxItem): Work<void> {
  const token = randomBytes(9).toString("base64url");
  yield* query(sql`
    insert into vellum_inbox (token, conversation_id, id, kind, turn_id, body)
    values (${token}, ${id}, ${item.id}, ${item.kind}, ${item.turnId}, ${JSON.stringify(item)})`);
  yield* query(sql`update vellum_conversations set has_inbox = 1 where id = ${id}`);
}

/** Gives what is left. */
export function* consume(id: string, itemIds: readonly string[]): Work<InboxItem[]> {
  yield* inPieces(
    itemIds,
    (piece) => sql`delete from vellum_inbox where conversation_id = ${id} and id in (${join(piece)})`,
  );
  const left = yield* readInbox(id);
  if (left.length === 0) yield* query(sql`update vellum_conversations set has_inbox = 0 where id = ${id}`);
  return left;
}

function* send(conversation: NewConversation, item: SendItem, maxQueued: number): Work<SendOutcome> {
  const { id } = conversation;
  const row = yield* lockConversation(id, "change");
  if (!row) {
    yield* create(conversation, []);
    return yield* send(conversation, item, maxQueued);
  }
  if (row.user_id !== conversation.userId || row.parent_id !== null) return "foreign";
  const [{ sends, queued, logged } = {}] = yield* query(sql`
    select count(*) as sends, count(*) filter (where turn_id = ${item.turnId}) as queued,
      (select seq from vellum_log where conversation_id = ${id} and turn_id = ${item.turnId} limit 1) as logged
    from vellum_inbox where conversation_id = ${id} and kind = 'send'`);
  if (queued !== 0 || logged !== null) return "duplicate";
  if (Number(sends) >= maxQueued) return "full";
  yield* addItem(id, item);
  return "queued";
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
