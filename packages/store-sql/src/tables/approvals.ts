import type { Approval } from "@vellumai/plugin-api";
import type { Answer, ApprovalQuery, ApprovalTable } from "@vellumai/runtime";
import sql, { join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { addItem } from "./inbox.js";
import { lockConversation } from "./locks.js";

export function approvalTable(engine: Runner, tenant: Tenant): ApprovalTable {
  return {
    list: (filter) => engine.read(() => listPending(tenant, filter)),
    get: (id) => engine.read(() => readApproval(tenant, id)),
    answer: (id, given) => engine.write(() => answer(tenant, id, given)),
  };
}

/** Listing an approval a second time changes nothing, so an answered one stays answered. */
export function* addApproval(tenant: Tenant, approval: Approval): Work<void> {
  const { id, conversationId, turnId, userId, approver } = approval;
  yield* query(sql`
    insert into vellum_approvals (tenant_id, id, conversation_id, turn_id, user_id, approver, body)
    values (${tenant.id}, ${tenant.key(id)}, ${tenant.key(conversationId)}, ${turnId},
      ${tenant.key(userId)}, ${approver}, ${JSON.stringify(approval)})
    on conflict do nothing`);
}

export function* removeApprovals(tenant: Tenant, id: string, turnIds: readonly string[]): Work<void> {
  yield* inPieces(
    turnIds,
    (piece) =>
      sql`delete from vellum_approvals where conversation_id = ${tenant.key(id)} and turn_id in (${join(piece)})`,
  );
}

function* listPending(tenant: Tenant, { conversationId, userId, approver }: ApprovalQuery): Work<Approval[]> {
  // The sum keeps the planner from walking the answered ones to save a sort.
  const rows = yield* query<{ body: string }>(sql`
    select body from vellum_approvals where answered = 0
    and ${conversationId === undefined ? sql`tenant_id = ${tenant.id}` : sql`conversation_id = ${tenant.key(conversationId)}`}
    ${ifGiven(userId, (id) => sql`and user_id = ${tenant.key(id)}`)}
    ${ifGiven(approver, (id) => sql`and approver = ${id}`)}
    order by position + 0`);
  return rows.map(({ body }) => JSON.parse(body));
}

function* readApproval(tenant: Tenant, id: string): Work<Approval | null> {
  const [row] = yield* query<{ body: string }>(
    sql`select body from vellum_approvals where id = ${tenant.key(id)}`,
  );
  return row ? JSON.parse(row.body) : null;
}

function* answer(tenant: Tenant, id: string, given: Answer): Work<Approval | "missing" | "answered"> {
  const approval = yield* readApproval(tenant, id);
  if (!approval) return "missing";
  yield* lockConversation(tenant, approval.conversationId, "change");
  const [marked] = yield* query(
    sql`update vellum_approvals set answered = 1 where id = ${tenant.key(id)} and answered = 0 returning id`,
  );
  if (!marked) return (yield* readApproval(tenant, id)) ? "answered" : "missing";
  yield* addItem(tenant, approval.conversationId, {
    kind: "answer",
    id,
    turnId: approval.turnId,
    answer: given,
  });
  return approval;
}
