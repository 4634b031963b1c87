import type { PendingCall, PendingTable, Timer, TimerTable } from "../store.js";
import { countLeading } from "./order.js";
import type { Row, State, StoredTimer } from "./state.js";

/** The calls that have `field`, which tells approvals from suspensions. */
export function pendingTable<Call extends PendingCall>(state: State, field: keyof Call): PendingTable<Call> {
  const find = (id: string): Call | null => {
    const call = state.calls.get(id);
    return call && field in call ? (call as Call) : null;
  };
  return {
    async list({ conversationId, userId, approver, resolver }) {
      const filters = Object.entries({ conversationId, userId, approver, resolver });
      const matches = (call: Call): boolean =>
        filters.every(([key, value]) => value === undefined || Reflect.get(call, key) === value);
      return [...state.openCalls.keys()].flatMap((id) => find(id) ?? []).filter(matches);
    },
    get: async (id) => find(id),
    answer: async (id, ...answer) =>
      find(id) ? (answerCall(state, id, ...answer) as Call | "answered") : "missing",
  };
}

/** Listing a call a second time changes nothing, so an answered one stays answered. */
export function addCall({ calls, openCalls }: State, row: Row, call: PendingCall): void {
  const { id, turnId } = call;
  if (calls.has(id)) return;
  calls.set(id, call);
  openCalls.set(id, undefined);
  row.dependents.add({ turnId, erase: () => calls.delete(id) && openCalls.delete(id) });
}

function answerCall(
  { calls, openCalls, rows }: State,
  ...[id, answer, later]: Parameters<PendingTable<PendingCall>["answer"]>
): PendingCall | "answered" {
  const opening = openCalls.get(id);
  if (!openCalls.has(id) || (later && opening)) return "answered";
  const call = calls.get(id) as PendingCall;
  const row = rows.get(call.conversationId) as Row;
  if (later) openCalls.set(id, later);
  else openCalls.delete(id);
  if (!later) row.timers.get(id)?.erase();
  const { turnId } = opening ?? call;
  if (opening) row.enqueue(opening);
  row.enqueue({ kind: "answer", id: opening ? `late:${id}` : id, turnId, answer });
  return { ...call, turnId };
}

export function timerTable(state: State): TimerTable {
  const isMessage = (timer: Timer | undefined): boolean => timer?.item.kind === "send";
  return {
    async add(conversation, item, at, maxQueued) {
      const row = state.find(conversation);
      if (!row) return "missing";
      const known = row.timers.get(item.id);
      if (known) return { at: known.at, item: known.item };
      const outcome = row.admits(item, at === null ? maxQueued : Infinity);
      if (outcome !== "queued") return outcome;
      if (at === null) row.enqueue(item);
      else if ([...row.timers.values()].filter(isMessage).length >= maxQueued) return "full";
      else addTimer(state, row, { at, item });
      return outcome;
    },

    async due(now, limit) {
      const first = state.withTenants.flatMap(({ timers }) => timers.slice(0, limit));
      const due = first.filter(({ at }) => at <= now).sort((a, b) => a.at - b.at);
      return due.slice(0, limit).map(({ at, item, row }) => {
        const { id: conversationId, tenantId } = row.record;
        return { at, id: item.id, conversationId, ...(tenantId && { tenantId }) };
      });
    },

    dueAt: async (conversationId, id) => state.rows.get(conversationId)?.timers.get(id)?.at ?? null,

    async fire(conversationId, id) {
      const timer = state.rows.get(conversationId)?.timers.get(id);
      timer?.erase();
      if (timer?.item.kind === "answer") answerCall(state, id, timer.item.answer);
      else timer?.row.enqueue(timer.item);
    },

    async cancel(id, conversationId) {
      const rows = conversationId === undefined ? state.rows.values() : [state.rows.get(conversationId)];
      const timer = Array.from(rows, (row) => row?.timers.get(id)).find(isMessage);
      timer?.erase();
      return timer !== undefined;
    },
  };
}

export function addTimer({ timers }: State, row: Row, { at, item }: Timer): void {
  const erase = (): void => {
    const earlier = countLeading(timers, (other) => other.at < at);
    timers.splice(timers.indexOf(timer, earlier), 1);
    row.timers.delete(item.id);
  };
  const timer: StoredTimer = { at, item, row, erase };
  const place = countLeading(timers, (other) => other.at <= at);
  timers.splice(place, 0, timer);
  row.timers.set(item.id, timer);
}
