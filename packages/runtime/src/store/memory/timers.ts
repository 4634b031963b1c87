import type { Timer, TimerTable } from "../store.js";
import { answerCall } from "./approvals.js";
import { countLeading } from "./order.js";
import { addItem, admission, type Row, removeTimer, type State } from "./state.js";

export function timerTable(state: State): TimerTable {
  return {
    async add({ id, incarnation }, item, at, maxQueued) {
      const row = state.rows.get(id);
      if (row?.identity.incarnation !== incarnation) return "missing";
      const outcome = row.timers?.get(item.id) ?? admission(row, item, at === null ? maxQueued : Infinity);
      if (outcome !== "queued") return outcome;
      if (at !== null && countMessages(row) >= maxQueued) return "full";
      if (at === null) addItem(row, item);
      else addTimer(state, row, { at, item });
      return outcome;
    },

    async due(now, limit) {
      const first = [state, ...state.tenants.values()].flatMap(({ timers }) => timers.slice(0, limit));
      const due = first.filter(({ at }) => at <= now);
      return due.sort((a, b) => a.at - b.at).slice(0, limit);
    },

    async fire(conversationId, id) {
      const row = state.rows.get(conversationId);
      const item = row && removeTimer(state, row, id);
      if (item?.kind === "answer") answerCall(state, id, item.answer);
      else if (row && item) addItem(row, item);
    },

    async cancel(id, conversationId) {
      const rows = conversationId === undefined ? state.rows.values() : [state.rows.get(conversationId)];
      const row = [...rows].find((each) => each?.timers?.get(id)?.item.kind === "send");
      return row !== undefined && removeTimer(state, row, id) !== undefined;
    },
  };
}

export function addTimer({ timers, tenantId }: State, row: Row, timer: Timer): void {
  const { at, item } = timer;
  row.timers = (row.timers ?? new Map()).set(item.id, timer);
  const entry = { at, id: item.id, conversationId: row.identity.id, ...(tenantId && { tenantId }) };
  const place = countLeading(timers, (other) => other.at <= at);
  timers.splice(place, 0, entry);
}

function countMessages({ timers }: Row): number {
  return [...(timers?.values() ?? [])].filter(({ item }) => item.kind === "send").length;
}
