import type { AnswerItem, ApprovalQuery, PendingCall, PendingTable, SendItem } from "@vellumai/runtime";
import sql from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, query, queryBodies } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { addItem } from "./inbox.js";
import { lockConversation } from "./locks.js";

/** One table holds both. A suspension's resolver is in the `approver` column. */
type Kind = "approval" | "suspension";

export function pendingTable<Call extends PendingCall>(
  engine: Runner,
  tenant: Tenant,
  kind: Kind,
): PendingTable<Call> {
  return {
    async list({ conversationId, userId, approver, resolver }: ApprovalQuery & { resolver?: string }) {
      // The sum keeps the planner from walking the answered ones to save a sort.
      const pending = sql`
        select body from vellum_approvals where answered = 0 and kind = ${kind}
        and ${conversationId === undefined ? sql`tenant_id = ${tenant.id}` : sql`conversation_id = ${tenant.key(conversationId)}`}
        ${ifGiven(userId, (id) => sql`and user_id = ${tenant.key(id)}`)}
        ${ifGiven(approver ?? resolver, (id) => sql`and approver = ${id}`)}
        order by position + 0`;
      return engine.read(() => queryBodies<Call>(pending));
    },
    get: (id) => engine.read(() => readCall<Call>(tenant, id, kind)),
    answer: (id, given, later) => engine.write({}, () => answer<Call>(tenant, id, given, { kind, later })),
  };
}

/** Listing a call a second time changes nothing, so an answered one stays answered. */
export function* addPending(tenant: Tenant, call: PendingCall): Work<void> {
  const { id, conversationId, turnId, userId } = call;
  const [kind, approver] = "resolver" in call ? ["suspension", call.resolver] : ["approval", call.approver];
  yield* query(sql`
    insert into vellum_approvals (tenant_id, id, kind, conversation_id, turn_id, user_id, approver, body)
    values (${tenant.id}, ${tenant.key(id)}, ${kind}, ${tenant.key(conversationId)}, ${turnId},
      ${tenant.key(userId)}, ${approver}, ${JSON.stringify(call)})
    on conflict do nothing`);
}

function* readCall<Call>(tenant: Tenant, id: string, kind?: Kind): Work<Call | null> {
  const [call] = yield* queryBodies<Call>(
    sql`select body from vellum_approvals where id = ${tenant.key(id)} ${ifGiven(kind, (one) => sql`and kind = ${one}`)}`,
  );
  return call ?? null;
}

export function* answer<Call extends PendingCall>(
  tenant: Tenant,
  id: string,
  given: AnswerItem["answer"],
  { kind, later }: { kind?: Kind; later?: SendItem } = {},
): Work<Call | "missing" | "answered"> {
  const call = yield* readCall<Call>(tenant, id, kind);
  if (!call) return "missing";
  const { conversationId } = call;
  yield* lockConversation(tenant, conversationId, "change");
  const isOpen = sql`id = ${tenant.key(id)} and answered = 0`;
  const [marked] = yield* query<{ later: string | null }>(
    later
      ? sql`update vellum_approvals set later = ${JSON.stringify(later)} where ${isOpen} and later is null returning null as later`
      : sql`update vellum_approvals set answered = 1 where ${isOpen} returning later`,
  );
  if (!marked) return (yield* readCall(tenant, id)) ? "answered" : "missing";
  if (!later)
    yield* query(
      sql`delete from vellum_timers where conversation_id = ${tenant.key(conversationId)} and id = ${id}`,
    );
  const opening: SendItem | null = JSON.parse(marked.later ?? "null");
  const { turnId } = opening ?? call;
  if (opening) yield* addItem(tenant, conversationId, opening);
  yield* addItem(tenant, conversationId, {
    kind: "answer",
    id: opening ? `late:${id}` : id,
    turnId,
    answer: given,
  });
  return { ...call, turnId };
}
