import { randomBytes } from "node:crypto";
import type {
  CancelItem,
  InboxItem,
  InboxTable,
  NewConversation,
  SendItem,
  SendOutcome,
} from "@vellumai/runtime";
import { type Insertable, sql } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";
import { create } from "./conversations.js";
import { readInbox } from "./inbox-items.js";
import { lockConversation } from "./locks.js";

const insert = query(({ db }, row: Insertable<Tables["vellum_inbox"]>) =>
  db.insertInto("vellum_inbox").values(row),
);

const remove = query(({ db }, { id, itemIds }: { id: string; itemIds: string[] }) =>
  db.deleteFrom("vellum_inbox").where("conversation_id", "=", id).where("id", "in", itemIds),
);

const flag = query(({ db }, { id, hasInbox }: { id: string; hasInbox: number }) =>
  db.updateTable("vellum_conversations").set({ has_inbox: hasInbox }).where("id", "=", id),
);

const survey = query(({ db }, { id, turnId }: { id: string; turnId: string }) => {
  const logged = db
    .selectFrom("vellum_log")
    .select("seq")
    .where("conversation_id", "=", id)
    .where("turn_id", "=", turnId);
  return db
    .selectFrom("vellum_inbox")
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere("kind", "=", "send").as("sends"),
      fn.countAll<number>().filterWhere("kind", "=", "send").filterWhere("turn_id", "=", turnId).as("queued"),
      logged.limit(1).as("logged"),
    ])
    .where("conversation_id", "=", id);
});

const findTurn = query(({ db }, turnId: string) => {
  const unfinished = db.selectFrom("vellum_conversations").select("id").where("turn_id", "=", turnId);
  const queued = db
    .selectFrom("vellum_inbox")
    .select("conversation_id as id")
    .where("kind", "=", sql.lit("send"))
    .where("turn_id", "=", turnId);
  return db
    .selectFrom("vellum_conversations")
    .select("id")
    .where("id", "in", unfinished.union(queued))
    .where("parent_id", "is", null);
});

const selectCancelled = query(({ db }, _: void) =>
  db.selectFrom("vellum_inbox").select("conversation_id").where("kind", "=", sql.lit("cancel")),
);

export function inboxTable(engine: Runner): InboxTable {
  return {
    send: (conversation, item, maxQueued) =>
      engine.write(() => send(conversation, item, maxQueued), { lane: conversation.id }),
    cancel: (item) => engine.write(() => cancel(item)),
    list: (conversationId) => engine.read(() => readInbox(conversationId)),
    cancelled: async () => [
      ...new Set((await engine.read(selectCancelled)).map((row) => row.conversation_id)),
    ],
  };
}

/** The caller has locked the conversation, so positions are in commit order. */
export function* addItem(id: string, item: InboxItem): Work<void> {
  yield* insert({
    token: randomBytes(9).toString("base64url"),
    conversation_id: id,
    id: item.id,
    kind: item.kind,
    turn_id: item.turnId,
    body: JSON.stringify(item),
  });
  yield* flag({ id, hasInbox: 1 });
}

/** Gives what is left. */
export function* consume(id: string, itemIds: readonly string[]): Work<InboxItem[]> {
  yield* inPieces(itemIds, (piece) => remove({ id, itemIds: piece }));
  const left = yield* readInbox(id);
  if (left.length === 0) yield* flag({ id, hasInbox: 0 });
  return left;
}

function* send(conversation: NewConversation, item: SendItem, maxQueued: number): Work<SendOutcome> {
  const { id } = conversation;
  const [row] = yield* lockConversation({ id, change: true });
  if (!row) {
    yield* create(conversation, []);
    return yield* send(conversation, item, maxQueued);
  }
  if (row.user_id !== conversation.userId || row.parent_id !== null) return "foreign";
  const [{ sends, queued, logged } = { sends: 0, queued: 0, logged: null }] = yield* survey({
    id,
    turnId: item.turnId,
  });
  if (queued > 0 || logged !== null) return "duplicate";
  if (sends >= maxQueued) return "full";
  yield* addItem(id, item);
  return "queued";
}

const findCancellation = query(({ db }, turnId: string) =>
  db.selectFrom("vellum_inbox").select("id").where("kind", "=", "cancel").where("turn_id", "=", turnId),
);

function* cancel(item: CancelItem): Work<string | null> {
  const [found] = yield* findTurn(item.turnId);
  if (!found) return null;
  yield* lockConversation({ id: found.id, change: true });
  const endedMeanwhile = (yield* findTurn(item.turnId)).length === 0;
  if (endedMeanwhile) return null;
  const isRepeat = (yield* findCancellation(item.turnId)).length > 0;
  if (!isRepeat) yield* addItem(found.id, item);
  return found.id;
}
