import type { Completion, ContentBlock, Message, ModelSettings } from "@vellumai/plugin-api";
import { type AgentError, kindOf, toRunError } from "../errors/errors.js";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { dispatch, type Settled } from "../hooks/dispatch.js";
import { NONE } from "../log/plain.js";
import { goOnMessage } from "../log/repair.js";
import { addUsage, NO_USAGE } from "../log/usage.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import type { CountAttempt } from "./attempt.js";
import type { ModelCall, ModelCaller } from "./call.js";
import { withCarriedText } from "./held-text.js";
import { mergeSettings, type Route } from "./profiles.js";
import { isTransient, sendWithRetries } from "./retry.js";
import { TextFilter } from "./text-filter.js";
import { withoutStaleNotes } from "./tool-notes.js";

/** How often hooks may ask the model again, in one run or one side call. */
export const MAX_CONTINUES = 5;

/** How a main call keeps its conversation up to date. */
export interface CallObserver {
  /** Sees each request as `pre-model-call` left it. If it gives true, that hook runs once more. */
  retrieve(call: ModelCall, model: string, isFailover: boolean): Promise<boolean>;
  /** Has the last word on the messages of each request. */
  beforeSend(call: ModelCall): readonly Message[];
  /** The model history, which either of those may have changed. */
  history(): readonly Message[];
}

/**
 * Gets a reply or a final rejection, between `pre-model-call` and `post-model-call`. It fails over while a
 * fallback is left.
 */
export async function requestReply(
  caller: ModelCaller,
  original: ModelCall,
  observer?: CallObserver,
): Promise<{ outcome: Completion | AgentError; vetted: Settled<"post-model-call"> }> {
  const { scope, engine } = caller;
  const { callSite } = original;
  const isSideCall = !original.stream;
  const failed: Route[] = [];
  let { messages } = original;
  let usage = NO_USAGE;

  for (let planned = engine.profiles.resolve(original.modelProfile); ; ) {
    const edit = (list: readonly Message[]): Promise<[ModelCall, Route]> =>
      applyHooks(caller, { ...original, messages: list }, planned, failed);
    let [edited, route] = await edit(messages);
    if (observer && (await observer.retrieve(edited, route.provider.model, failed.length > 0)))
      [edited, route] = await edit(observer.history());
    throwIfCancelled(caller.signal);
    const sent = observer?.beforeSend({ ...edited, messages: withCarriedText(caller, edited.messages) });
    const call = { ...edited, messages: sent ?? endWithUser(edited.messages) };
    const count: CountAttempt = (attempt) => {
      usage = addUsage(usage, attempt.usage);
      caller.record({ callSite, profile: route.key, ...attempt, ...(isSideCall && { isSideCall }) });
    };
    const outcome = await (call.reply ? replyAsPlugin : sendWithRetries)(caller, call, route, count);
    messages = observer?.history() ?? messages;

    const reply = outcome instanceof Error ? undefined : outcome;
    const fallback = failOver(caller, outcome, route, failed);
    if (fallback) {
      planned = fallback;
      continue;
    }
    const vetted = await dispatch(
      caller,
      "post-model-call",
      {
        conversationId: scope.conversationId,
        scope,
        callSite,
        isSideCall,
        stopReason: reply?.stopReason ?? null,
        ...(outcome instanceof Error && { error: toRunError(outcome) }),
        messagesView: messages,
        model: reply?.model ?? route.provider.model,
        usage,
        content: reply?.content ?? (NONE as readonly ContentBlock[]),
        messages,
        decision: "stop",
      },
      { guards: call.deferredBy, derive: (next) => ({ messagesView: next.messages }) },
    );
    return { outcome, vetted };
  }
}

export function endWithUser(messages: readonly Message[]): readonly Message[] {
  return messages.at(-1)?.role === "user" ? messages : Object.freeze([...messages, goOnMessage()]);
}

/** Runs `pre-model-call`. The call goes to `planned` unless a hook names a profile that has not failed. */
export async function applyHooks(
  caller: ModelCaller,
  call: ModelCall,
  planned: Route,
  failed: readonly Route[],
): Promise<[ModelCall, Route]> {
  const { profiles } = caller.engine;
  const routeFor = (key: string | null): Route => {
    const chosen =
      call.callSite === null ? undefined : key === null ? profiles.resolve(null) : profiles.find(key);
    return (chosen && profiles.around(chosen, failed)) ?? planned;
  };
  const { messages } = call;
  const { values, edits } = await dispatch(
    caller,
    "pre-model-call",
    {
      conversationId: caller.scope.conversationId,
      scope: caller.scope,
      callSite: call.callSite,
      isSideCall: !call.stream,
      systemPrompt: call.systemPrompt,
      modelProfile: failed.length > 0 ? planned.key : call.modelProfile,
      deferAssistantOutput: false,
      messages,
      toolNames: call.catalog.names,
      settings: call.settings,
      abortReason: null,
      refusal: null,
      reply: null,
      messagesView: messages,
      model: planned.provider.model,
      isFailover: failed.length > 0,
    },
    {
      derive: (next) => ({ messagesView: next.messages, model: routeFor(next.modelProfile).provider.model }),
    },
  );
  const route = routeFor(values.modelProfile);
  const catalog = call.catalog.only(values.toolNames);
  const edited: ModelCall = {
    ...call,
    systemPrompt:
      values.systemPrompt && catalog.names.length < call.catalog.names.length
        ? withoutStaleNotes(values.systemPrompt, call.catalog.names, catalog.names) || null
        : values.systemPrompt,
    messages: values.messages === messages ? messages : repairEdits(caller, editsOf("messages", edits)),
    catalog,
    settings: withPossibleChoice(mergeSettings(route.settings, values.settings), catalog),
    edits,
    deferredBy: editsOf("deferAssistantOutput", edits).map(({ plugin }) => plugin),
    reply: values.reply,
  };
  return [edited, route];
}

/** A choice among tools that are not offered is left out. */
function withPossibleChoice(settings: ModelSettings, { specs, names }: ModelCall["catalog"]): ModelSettings {
  const { toolChoice, ...rest } = settings;
  const isPossible =
    typeof toolChoice === "object" ? specs.some(({ name }) => name === toolChoice.name) : names.length > 0;
  return toolChoice === undefined || isPossible ? settings : Object.freeze(rest);
}

/** The profile to try next, if another could do better. Adds `route` to `failed`. */
function failOver(
  { engine, ids }: ModelCaller,
  outcome: Completion | AgentError,
  route: Route,
  failed: Route[],
): Route | undefined {
  const kind = kindOf(outcome);
  if (!isTransient(kind) && kind !== "auth") return undefined;
  failed.push(route);
  const next = engine.profiles.around(route, failed);
  if (next) engine.logger.warn({ ...ids, kind }, `Profile "${route.key}" failed; trying "${next.key}".`);
  return next;
}

async function replyAsPlugin(
  caller: ModelCaller,
  call: ModelCall,
  { provider }: Route,
  count: CountAttempt,
): Promise<Completion> {
  // Thinking is bound to the request that a vendor signed it for, which this is not.
  const content = (call.reply ?? NONE).filter(
    ({ type }) => type !== "thinking" && type !== "redacted_thinking",
  );
  const stopReason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const answer = { model: provider.model, stopReason, usage: Object.freeze({ ...NO_USAGE, costUsd: 0 }) };
  count({ ...answer, plugin: editsOf("reply", call.edits ?? NONE).at(-1)?.plugin });
  const filter = new TextFilter(caller, call);
  const filtered = await filter.finish(Object.freeze(content), false).finally(() => filter.close());
  return Object.freeze({ ...answer, content: filtered });
}
