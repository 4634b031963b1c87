import type { RuntimeMethods } from "../api/runtime.js";
import type { SendOptions, Turn } from "../api/turn.js";
import { answerApproval, answerSuspension, cancelSuspension, unexpired } from "../conversation/answer.js";
import { cancelTurn } from "../conversation/cancel.js";
import { conversationsApi } from "../conversation/conversations.js";
import { erase } from "../conversation/erase.js";
import { notify } from "../conversation/notify.js";
import { checkId, checkQuery } from "../conversation/queries.js";
import { resume, work } from "../conversation/resume.js";
import type { Scheduler } from "../conversation/scheduler.js";
import { send } from "../conversation/send.js";
import type { Engine } from "../engine.js";
import { checkCall } from "./check-call.js";

/**
 * What the runtime and each tenant offer. They reach only what the scheduler's own store does, and ask for
 * the scheduler at each call, since an idle tenant's is dropped.
 */
export function methodsOf(scheduler: () => Scheduler): RuntimeMethods {
  const whileOpen = <T>(call: (engine: Engine) => Promise<T>): Promise<T> => scheduler().whileOpen(call);
  const conversations = Object.entries(conversationsApi(scheduler)).map(([name, method]) => [
    name,
    (...args: unknown[]) => whileOpen(() => method(...args)),
  ]);
  return {
    send: <Output>(input: SendOptions) => send(scheduler(), input) as Turn<Output>,
    notify: (...notice) => notify(scheduler(), ...notice),
    resume: (conversationId, { signal } = {}) => resume(scheduler(), conversationId, signal),
    subscribe: (listener) => scheduler().engine.listeners.subscribe(listener, scheduler().engine.tenantId),
    cancel: (turnId, options = {}) =>
      scheduler().track(() =>
        cancelTurn(scheduler(), checkId("turn id", turnId), checkQuery("a turn", options).conversationId),
      ),
    work: (conversationId) => scheduler().track(() => work(scheduler(), conversationId)),
    conversations: Object.fromEntries(conversations),
    users: {
      erase: (id) =>
        whileOpen(async () => void (await erase(scheduler(), { userId: checkId("user id", id) }))),
    },
    approvals: {
      list: (query = {}) =>
        whileOpen(({ store }) => store.approvals.list(checkQuery("approvals", query)).then(unexpired)),
      get: (id) => whileOpen(({ store }) => store.approvals.get(checkId("approval id", id))),
      check: (check) => whileOpen((engine) => checkCall(engine, check)),
      resolve: (id, answer) => answerApproval(scheduler(), id, answer),
    },
    suspensions: {
      list: (query = {}) =>
        whileOpen(({ store }) => store.suspensions.list(checkQuery("suspensions", query)).then(unexpired)),
      get: (id) => whileOpen(({ store }) => store.suspensions.get(checkId("suspension id", id))),
      resolve: (id, answer = {}) => answerSuspension(scheduler(), id, answer),
      cancel: (id, options) => cancelSuspension(scheduler(), id, options?.signal),
    },
    plugins: {
      list: () => scheduler().engine.plugins.list(),
      load: (plugin) => whileOpen(({ plugins }) => plugins.load(plugin)),
      unload: (name, reason = "uninstall") => whileOpen(({ plugins }) => plugins.unload(name, reason)),
    },
  };
}
