import type { Approval } from "@vellumai/plugin-api";
import type { Answer, ApprovalQuery, ApprovalTable } from "@vellumai/runtime";
import { type Insertable, sql } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";
import { addItem } from "./inbox.js";
import { lockConversation } from "./locks.js";

const insert = query(({ db }, row: Insertable<Tables["vellum_approvals"]>) =>
  db
    .insertInto("vellum_approvals")
    .values(row)
    .onConflict((conflict) => conflict.doNothing()),
);

const selectOne = query(({ db }, id: string) =>
  db.selectFrom("vellum_approvals").select("body").where("id", "=", id),
);

const selectPending = query(({ db }, { conversationId, userId, approver }: ApprovalQuery) => {
  let pending = db.selectFrom("vellum_approvals").select("body").where("answered", "=", sql.lit(0));
  if (conversationId) pending = pending.where("conversation_id", "=", conversationId);
  if (userId) pending = pending.where("user_id", "=", userId);
  if (approver) pending = pending.where("approver", "=", approver);
  // The sum keeps the planner from walking the answered ones to save a sort.
  return pending.orderBy(sql`position + 0`);
});

const markAnswered = query(({ db }, id: string) =>
  db
    .updateTable("vellum_approvals")
    .set({ answered: 1 })
    .where("id", "=", id)
    .where("answered", "=", 0)
    .returning("id"),
);

export const removeApprovals = query(({ db }, { id, turnIds }: { id: string; turnIds: string[] }) =>
  db.deleteFrom("vellum_approvals").where("conversation_id", "=", id).where("turn_id", "in", turnIds),
);

export function approvalTable(engine: Runner): ApprovalTable {
  return {
    async list({ conversationId, userId, approver }) {
      const rows = await engine.read(() => selectPending({ conversationId, userId, approver }));
      return rows.map(({ body }) => JSON.parse(body));
    },
    get: (id) => engine.read(() => readApproval(id)),
    answer: (id, given) => engine.write(() => answer(id, given)),
  };
}

/** Listing an approval a second time changes nothing, so an answered one stays answered. */
export function* addApproval(approval: Approval): Work<void> {
  yield* insert({
    id: approval.id,
    conversation_id: approval.conversationId,
    turn_id: approval.turnId,
    user_id: approval.userId,
    approver: approval.approver,
    body: JSON.stringify(approval),
  });
}

function* readApproval(id: string): Work<Approval | null> {
  const [row] = yield* selectOne(id);
  return row ? JSON.parse(row.body) : null;
}

function* answer(id: string, given: Answer): Work<Approval | "missing" | "answered"> {
  const approval = yield* readApproval(id);
  if (!approval) return "missing";
  yield* lockConversation({ id: approval.conversationId, change: true });
  const [marked] = yield* markAnswered(id);
  if (!marked) return (yield* readApproval(id)) ? "answered" : "missing";
  yield* addItem(approval.conversationId, { kind: "answer", id, turnId: approval.turnId, answer: given });
  return approval;
}
