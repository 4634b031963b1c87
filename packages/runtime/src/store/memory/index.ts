import type { Store } from "../store.js";
import { conversationTable } from "./conversations.js";
import { inboxTable } from "./inbox.js";
import { leaseTable } from "./leases.js";
import { logTable } from "./log.js";
import { State } from "./state.js";
import { valueTable } from "./values.js";
import { pendingTable, timerTable } from "./waiting.js";

/** Keeps everything in this process. Its data outlives `close`, and several runtimes may share it. */
export function memoryStore(): Store {
  const root = new State();
  const tenant = (id: string): Store => {
    const state = root.tenants.get(id) ?? new State(id);
    root.tenants.set(id, state);
    return storeOf(state);
  };
  return { ...storeOf(root), tenant };
}

function storeOf(state: State): Store {
  return {
    async open() {},
    async close() {},
    conversations: conversationTable(state),
    leases: leaseTable(state),
    log: logTable(state),
    inbox: inboxTable(state),
    approvals: pendingTable(state, "approver"),
    suspensions: pendingTable(state, "resolver"),
    timers: timerTable(state),
    feed: { head: async () => state.feed.head(), read: async (query) => state.feed.read(query) },
    values: valueTable(state),
  };
}
