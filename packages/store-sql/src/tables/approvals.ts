import type { Approval } from "@vellumai/plugin-api";
import type { Answer, ApprovalQuery, ApprovalTable } from "@vellumai/runtime";
import sql, { join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import { addItem } from "./inbox.js";
import { lockConversation } from "./locks.js";

export function approvalTable(engine: Runner): ApprovalTable {
  return {
    list: (filter) => engine.read(() => listPending(filter)),
    get: (id) => engine.read(() => readApproval(id)),
    answer: (id, given) => engine.write(() => answer(id, given)),
  };
}

/** Listing an approval a second time changes nothing, so an answered one stays answered. */
export function* addApproval(approval: Approval): Work<void> {
  const { id, conversationId, turnId, userId, approver } = approval;
  yield* query(sql`
    insert into vellum_approvals (id, conversation_id, turn_id, user_id, approver, body)
    values (${id}, ${conversationId}, ${turnId}, ${userId}, ${approver}, ${JSON.stringify(approval)})
    on conflict do nothing`);
}

export function* removeApprovals(id: string, turnIds: readonly string[]): Work<void> {
  yield* inPieces(
    turnIds,
    (piece) =>
      sql`delete from vellum_approvals where conversation_id = ${id} and turn_id in (${join(piece)})`,
  );
}

function* listPending({ conversationId, userId, approver }: ApprovalQuery): Work<Approval[]> {
  // The sum keeps the planner from walking the answered ones to save a sort.
  const rows = yield* query<{ body: string }>(sql`
    select body from vellum_approvals where answered = 0
    ${ifGiven(conversationId, (id) => sql`and conversation_id = ${id}`)}
    ${ifGiven(userId, (id) => sql`and user_id = ${id}`)}
    ${ifGiven(approver, (id) => sql`and approver = ${id}`)}
    order by position + 0`);
  return rows.map(({ body }) => JSON.parse(body));
}

function* readApproval(id: string): Work<Approval | null> {
  const [row] = yield* query<{ body: string }>(sql`select body from vellum_approvals where id = ${id}`);
  return row ? JSON.parse(row.body) : null;
}

function* answer(id: string, given: Answer): Work<Approval | "missing" | "answered"> {
  const approval = yield* readApproval(id);
  if (!approval) return "missing";
  yield* lockConversation(approval.conversationId, "change");
  const [marked] = yield* query(
    sql`update vellum_approvals set answered = 1 where id = ${id} and answered = 0 returning id`,
  );
  if (!marked) return (yield* readApproval(id)) ? "answered" : "missing";
  yield* addItem(approval.conversationId, { kind: "answer", id, turnId: approval.turnId, answer: given });
  return approval;
}
