import type { RuntimeMethods } from "../api/runtime.js";
import type { SendOptions, Turn } from "../api/turn.js";
import { answerApproval, answerSuspension, unexpired } from "../conversation/answer.js";
import { cancelTurn } from "../conversation/cancel.js";
import { conversationsApi } from "../conversation/conversations.js";
import { erase } from "../conversation/erase.js";
import { notify } from "../conversation/notify.js";
import { checkId, checkQuery } from "../conversation/queries.js";
import { resume, work } from "../conversation/resume.js";
import type { Scheduler } from "../conversation/scheduler.js";
import { send } from "../conversation/send.js";
import type { Listeners } from "../listeners.js";
import { checkCall } from "./check-call.js";

/** What the runtime and each tenant offer. They reach only what the scheduler's own store does. */
export function methodsOf(scheduler: Scheduler, listeners: Listeners): RuntimeMethods {
  const { engine } = scheduler;
  const { store, plugins } = engine;
  const whileOpen = scheduler.whileOpen.bind(scheduler);
  return {
    send: <Output>(input: SendOptions) => send(scheduler, input) as Turn<Output>,
    notify: (...notice) => notify(scheduler, ...notice),
    resume: (conversationId, { signal } = {}) => resume(scheduler, conversationId, signal),
    subscribe: (listener) => listeners.subscribe(listener, engine.tenantId),
    cancel: (turnId, options = {}) =>
      scheduler.track(() =>
        cancelTurn(scheduler, checkId("turn id", turnId), checkQuery("a turn", options).conversationId),
      ),
    work: (conversationId) => scheduler.track(() => work(scheduler, conversationId)),
    conversations: guarded(scheduler, conversationsApi(scheduler)),
    users: {
      erase: (id) => whileOpen(async () => void (await erase(scheduler, { userId: checkId("user id", id) }))),
    },
    approvals: {
      list: (query = {}) =>
        whileOpen(() => store.approvals.list(checkQuery("approvals", query)).then(unexpired)),
      get: (id) => whileOpen(() => store.approvals.get(checkId("approval id", id))),
      check: (check) => whileOpen(() => checkCall(engine, check)),
      resolve: (id, answer) => answerApproval(scheduler, id, answer),
    },
    suspensions: {
      list: (query = {}) =>
        whileOpen(() => store.suspensions.list(checkQuery("suspensions", query)).then(unexpired)),
      get: (id) => whileOpen(() => store.suspensions.get(checkId("suspension id", id))),
      resolve: (id, answer = {}) => answerSuspension(scheduler, id, answer),
      cancel: (id, options) => answerSuspension(scheduler, id, undefined, options?.signal),
    },
    plugins: {
      load: (plugin) => whileOpen(() => plugins.load(plugin)),
      unload: (name, reason = "uninstall") => whileOpen(() => plugins.unload(name, reason)),
      list: () => plugins.list(),
    },
  };
}

/** Has `close` wait for each method's calls, and refuse later ones. */
function guarded<Api extends object>(scheduler: Scheduler, api: Api): Api {
  const methods = Object.entries(api).map(([name, method]) => [
    name,
    (...args: unknown[]) => scheduler.whileOpen(() => method(...args)),
  ]);
  return Object.fromEntries(methods);
}
