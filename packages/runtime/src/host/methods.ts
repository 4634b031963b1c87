import type { RuntimeMethods } from "../api/runtime.js";
import type { SendOptions, Turn } from "../api/turn.js";
import { answerApproval, answerSuspension, unexpired } from "../conversation/answer.js";
import { cancelTurn } from "../conversation/cancel.js";
import { conversationsApi, usersApi } from "../conversation/conversations.js";
import { notify } from "../conversation/notify.js";
import { checkId, checkQuery } from "../conversation/queries.js";
import { closedError } from "../conversation/refusals.js";
import { resume, work } from "../conversation/resume.js";
import type { Scheduler } from "../conversation/scheduler.js";
import { send } from "../conversation/send.js";
import { toAgentError } from "../errors/errors.js";
import type { Listeners } from "../listeners.js";
import { checkCall } from "./check-call.js";

/** What the runtime and each tenant offer. They reach only what the scheduler's own store does. */
export function methodsOf(scheduler: Scheduler, listeners: Listeners): RuntimeMethods {
  const { engine } = scheduler;
  const { store, plugins } = engine;
  return {
    send: <Output>(input: SendOptions) => send(scheduler, input) as Turn<Output>,
    notify: (...notice) => notify(scheduler, ...notice),
    resume: (conversationId, { signal } = {}) => resume(scheduler, conversationId, signal),
    subscribe: (listener) => listeners.subscribe(listener, engine.tenantId),
    cancel: (turnId, options = {}) =>
      tracked(scheduler, () =>
        cancelTurn(scheduler, checkId("turn id", turnId), checkQuery("a turn", options).conversationId),
      ),
    work: (conversationId) => tracked(scheduler, () => work(scheduler, conversationId)),
    conversations: guarded(scheduler, conversationsApi(scheduler)),
    users: guarded(scheduler, usersApi(scheduler)),
    approvals: {
      ...guarded<Omit<RuntimeMethods["approvals"], "resolve">>(scheduler, {
        list: (query = {}) => store.approvals.list(checkQuery("approvals", query)).then(unexpired),
        check: (check) => checkCall(engine, check),
        get: (id: string) => store.approvals.get(checkId("approval id", id)),
      }),
      resolve: (id, answer) => answerApproval(scheduler, id, answer),
    },
    suspensions: {
      ...guarded<Pick<RuntimeMethods["suspensions"], "list" | "get">>(scheduler, {
        list: (query = {}) => store.suspensions.list(checkQuery("suspensions", query)).then(unexpired),
        get: (id: string) => store.suspensions.get(checkId("suspension id", id)),
      }),
      resolve: (id, answer = {}) => answerSuspension(scheduler, id, answer),
      cancel: (id) => answerSuspension(scheduler, id),
    },
    plugins: {
      ...guarded<Omit<RuntimeMethods["plugins"], "list">>(scheduler, {
        load: (plugin) => plugins.load(plugin),
        unload: (name, reason = "uninstall") => plugins.unload(name, reason),
      }),
      list: () => plugins.list(),
    },
  };
}

/** Makes every method tracked, and refuse once the runtime is closing. */
export function guarded<Api extends object>(scheduler: Scheduler, api: Api): Api {
  const methods = Object.entries(api).map(([name, method]) => [
    name,
    (...args: unknown[]) =>
      scheduler.isOpen ? tracked(scheduler, () => method(...args)) : Promise.reject(closedError()),
  ]);
  return Object.fromEntries(methods);
}

/** `close` waits for the call, and its failure has a code. */
function tracked<T>(scheduler: Scheduler, call: () => Promise<T>): Promise<T> {
  return scheduler.pending.track(coded(call));
}

async function coded<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    throw toAgentError(thrown, "store_failed", "The store failed");
  }
}
