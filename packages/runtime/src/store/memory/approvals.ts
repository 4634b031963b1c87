import type { Approval } from "@vellumai/plugin-api";
import type { ApprovalTable } from "../store.js";
import { addItem, type State } from "./state.js";

export function approvalTable(state: State): ApprovalTable {
  return {
    async list({ conversationId, userId, approver }) {
      return [...state.pending.values()].filter(
        (approval) =>
          (conversationId === undefined || approval.conversationId === conversationId) &&
          (userId === undefined || approval.userId === userId) &&
          (approver === undefined || approval.approver === approver),
      );
    },

    get: async (id) => state.approvals.get(id) ?? null,

    async answer(id, answer) {
      const approval = state.approvals.get(id);
      const row = approval && state.rows.get(approval.conversationId);
      if (!approval || !row) return "missing";
      if (!state.pending.delete(id)) return "answered";
      addItem(row, { kind: "answer", id, turnId: approval.turnId, answer });
      return approval;
    },
  };
}

/** Listing an approval a second time changes nothing, so an answered one stays answered. */
export function addApproval(state: State, approval: Approval): void {
  const row = state.rows.get(approval.conversationId);
  if (!row || state.approvals.has(approval.id)) return;
  state.approvals.set(approval.id, approval);
  state.pending.set(approval.id, approval);
  row.approvalIds = (row.approvalIds ?? new Set<string>()).add(approval.id);
}
