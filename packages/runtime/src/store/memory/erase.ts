import type { DeletionTarget } from "../store.js";
import { digest } from "./digest.js";
import { type Row, removeTimer, type State } from "./state.js";
import { removeValue } from "./values.js";

export function eraseTarget(state: State, target: DeletionTarget): string[] {
  const erased: string[] = [];
  for (const id of idsOf(state, target)) eraseTree(state, state.rows.get(id), erased);
  if (typeof target === "object" && "userId" in target) eraseUser(state, target.userId);
  if (target === "everything") {
    const owners = [...state.values.values()].flat().map(({ userId }) => userId);
    state.values.clear();
    for (const userId of new Set([...state.feed.users(), ...owners])) if (userId) eraseUser(state, userId);
  }
  return erased;
}

export function eraseApproval(state: State, row: Row, id: string): void {
  state.approvals.delete(id);
  state.pending.delete(id);
  state.postponed.delete(id);
  row.approvalIds?.delete(id);
}

function idsOf({ rows }: State, target: DeletionTarget): string[] {
  if (typeof target === "string") return [...rows.keys()].sort();
  if ("id" in target) {
    const { id, incarnation } = target;
    return incarnation === undefined || incarnation === rows.get(id)?.identity.incarnation ? [id] : [];
  }
  return [...rows.keys()].filter((id) => rows.get(id)?.identity.userId === target.userId).sort();
}

function eraseTree(state: State, row: Row | undefined, erased: string[]): void {
  if (!row) return;
  const { id, userId, parentId } = row.identity;
  erased.push(id);
  if (row.children) for (const child of row.children) eraseTree(state, child, erased);
  if (row.approvalIds) for (const approvalId of row.approvalIds) eraseApproval(state, row, approvalId);
  if (row.timers) for (const timerId of row.timers.keys()) removeTimer(state, row, timerId);
  if (row.values) for (const value of row.values) removeValue(state, value.plugin, value.entry.key);
  for (const slot of row.finishedTurns) state.feed.remove(slot);
  state.rows.delete(id);
  state.cancelled.delete(id);
  if (parentId !== null) state.rows.get(parentId)?.children?.delete(row);
  else state.feed.add({ type: "conversation_deleted", conversationId: id, at: Date.now() }, userId);
}

function eraseUser(state: State, userId: string): void {
  const tied = [...state.values.values()].flatMap((values) =>
    values.filter((value) => value.userId === userId),
  );
  for (const { plugin, entry } of tied.reverse()) removeValue(state, plugin, entry.key);
  state.feed.eraseUser(userId);
  state.erasedUsers.add(digest(userId));
}
