import type {
  InboxItem,
  InboxTable,
  LeaseGrant,
  NewConversation,
  SendItem,
  SendOutcome,
} from "@vellumai/runtime";
import sql, { empty, join } from "sql-template-tag";
import { NOW } from "../sql/dialects.js";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query, queryBodies } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { create } from "./conversations.js";
import { lockConversation } from "./locks.js";
import { type ConversationRow, toGrant } from "./rows.js";

export function inboxTable(engine: Runner, tenant: Tenant): InboxTable {
  return {
    send: (conversation, item, maxQueued, leaseMs) =>
      engine.write({ lane: tenant.lane(conversation.id) }, () =>
        send(tenant, conversation, item, maxQueued, leaseMs),
      ),
    cancel: (item) =>
      engine.write({}, function* () {
        const id = yield* conversationOf(tenant, item.turnId);
        if (id === undefined) return null;
        yield* lockConversation(tenant, id, "change");
        const endedMeanwhile = (yield* conversationOf(tenant, item.turnId)) === undefined;
        if (endedMeanwhile) return null;
        const [repeat] = yield* query(
          sql`select id from vellum_inbox where kind = 'cancel' and turn_id = ${item.turnId} and conversation_id = ${tenant.key(id)}`,
        );
        if (!repeat) yield* addItem(tenant, id, item);
        return id;
      }),
    list: (conversationId, skip) => engine.read(() => readInbox(tenant, conversationId, skip)),
    async cancelled() {
      const own = tenant.id ? sql`and ${tenant.owns("conversation_id")}` : empty;
      const rows = await engine.select<{ id: string }>(
        sql`select conversation_id as id from vellum_inbox where kind = 'cancel' ${own}`,
      );
      return [...new Set(rows.map(({ id }) => id))];
    },
  };
}

export function readInbox(tenant: Tenant, id: string, skip = 0): Work<InboxItem[]> {
  return queryBodies(
    sql`select body from vellum_inbox where conversation_id = ${tenant.key(id)} order by position limit ${Infinity} offset ${skip}`,
  );
}

/**
 * The caller has locked the conversation, so positions are in commit order. With `leaseMs`, this takes the
 * lease too.
 */
export function* addItem(tenant: Tenant, id: string, item: InboxItem, leaseMs?: number): Work<void> {
  yield* query(sql`
    insert into vellum_inbox (conversation_id, id, kind, turn_id, added_at, body)
    values (${tenant.key(id)}, ${item.id}, ${item.kind}, ${item.turnId}, ${NOW}, ${JSON.stringify(item)})`);
  yield* query(sql`
    update vellum_conversations set inbox_length = inbox_length + 1
    ${ifGiven(leaseMs, (ms) => sql`, epoch = epoch + 1, lease_expires_at = ${NOW} + ${ms}`)} where id = ${tenant.key(id)}`);
}

/** Gives how many of them were there. The caller corrects `inbox_length`. */
export function* removeItems(tenant: Tenant, id: string, itemIds: readonly string[]): Work<number> {
  const removed = yield* inPieces(
    itemIds,
    (piece) =>
      sql`delete from vellum_inbox where conversation_id = ${tenant.key(id)} and id in (${join(piece)}) returning id`,
  );
  return removed.length;
}

function* send(
  tenant: Tenant,
  conversation: NewConversation,
  item: SendItem,
  maxQueued: number,
  leaseMs?: number,
): Work<SendOutcome | LeaseGrant> {
  const { id } = conversation;
  const known = yield* lockConversation(tenant, id, "change");
  const row = known ?? (yield* create(tenant, conversation, []));
  if (!row) return yield* send(tenant, conversation, item, maxQueued, leaseMs);
  if (row.user_id !== conversation.userId || row.parent_id !== null) return "foreign";
  const outcome = known ? yield* admission(tenant, row, item, maxQueued) : "queued";
  if (outcome !== "queued") return outcome;
  const takesLease = leaseMs !== undefined && row.lease_expires_at === null;
  yield* addItem(tenant, id, item, takesLease ? leaseMs : undefined);
  if (!takesLease) return "queued";
  return toGrant(
    { ...row, epoch: row.epoch + 1 },
    row.inbox_length > 0 ? yield* readInbox(tenant, id) : [item],
    false,
  );
}

export function* admission(
  tenant: Tenant,
  { id, inbox_length: length }: ConversationRow,
  { turnId }: SendItem,
  maxQueued: number,
): Work<"queued" | "duplicate" | "full"> {
  const [known] = yield* query(sql`
    select turn_id from vellum_log where conversation_id = ${tenant.key(id)} and turn_id = ${turnId}
    union all select turn_id from vellum_inbox where kind = 'send' and turn_id = ${turnId} and conversation_id = ${tenant.key(id)}
    limit 1`);
  if (known) return "duplicate";
  if (length < maxQueued) return "queued";
  const [counted] = yield* query(
    sql`select count(*) as sends from vellum_inbox where conversation_id = ${tenant.key(id)} and kind = 'send'`,
  );
  return Number(counted?.sends) >= maxQueued ? "full" : "queued";
}

/** The root conversation in which the turn is unfinished or queued. */
function* conversationOf(tenant: Tenant, turnId: string): Work<string | undefined> {
  // The `||` keeps the planner from walking all of the tenant's conversations.
  const [row] = yield* query<{ id: string }>(sql`
    select id from vellum_conversations where parent_id is null and tenant_id || '' = ${tenant.id} and id in (
      select id from vellum_conversations where turn_id = ${turnId}
      union select conversation_id from vellum_inbox where kind = 'send' and turn_id = ${turnId})`);
  return row?.id;
}
