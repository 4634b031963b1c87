import type { PendingCall, PendingTable } from "../store.js";
import { addItem, removeTimer, type State } from "./state.js";

/** The calls that have `field`, which tells approvals from suspensions. */
export function pendingTable<Call extends PendingCall>(state: State, field: keyof Call): PendingTable<Call> {
  const isOfKind = (call: PendingCall | undefined): call is Call => call !== undefined && field in call;
  return {
    async list({ conversationId, userId, approver }) {
      const filters = Object.entries({ conversationId, userId, approver });
      const matches = (call: Call): boolean =>
        filters.every(([key, value]) => value === undefined || Reflect.get(call, key) === value);
      return [...state.pending.values()].filter(isOfKind).filter(matches);
    },

    get: async (id) => [state.approvals.get(id)].find(isOfKind) ?? null,

    async answer(id, answer, later) {
      if (!isOfKind(state.approvals.get(id))) return "missing";
      return answerCall(state, id, answer, later) as Call | "answered";
    },
  };
}

export function answerCall(
  state: State,
  ...[id, answer, later]: Parameters<PendingTable<PendingCall>["answer"]>
): PendingCall | "answered" {
  const call = state.pending.get(id);
  const row = call && state.rows.get(call.conversationId);
  const opening = state.postponed.get(id);
  if (!call || !row || (later && opening)) return "answered";
  if (later) state.postponed.set(id, later);
  else state.pending.delete(id);
  if (!later) removeTimer(state, row, id);
  const { turnId } = opening ?? call;
  if (opening) addItem(row, opening);
  addItem(row, { kind: "answer", id: opening ? `late:${id}` : id, turnId, answer });
  return { ...call, turnId };
}

/** Listing a call a second time changes nothing, so an answered one stays answered. */
export function addPending(state: State, call: PendingCall): void {
  const row = state.rows.get(call.conversationId);
  if (!row || state.approvals.has(call.id)) return;
  state.approvals.set(call.id, call);
  state.pending.set(call.id, call);
  row.approvalIds = (row.approvalIds ?? new Set<string>()).add(call.id);
}
