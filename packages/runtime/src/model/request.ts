import type { Completion, Message, ModelSettings } from "@vellumai/plugin-api";
import { isTransient, kindOf, toRunError } from "../errors/errors.js";
import type { HookValues } from "../hooks/definitions.js";
import { dispatch, editsOf, repairEdits, type Settled } from "../hooks/dispatch.js";
import { isThinking, isToolUse } from "../log/blocks.js";
import { NONE } from "../log/plain.js";
import { goOnMessage } from "../log/repair.js";
import { addUsage, NO_USAGE } from "../log/usage.js";
import type { Catalog } from "../plugins/catalog.js";
import { type Outcome, sendWithRetries } from "./attempt.js";
import { countAttempt, deferredBy, type ModelCall } from "./call.js";
import { mergeSettings, type Route } from "./profiles.js";
import { TextFilter } from "./text-filter.js";

/** How often hooks may ask the model again, in one run or one side call. */
export const MAX_CONTINUES = 5;

/**
 * Gets a reply or a final rejection, failing over while a fallback is left, and passes it through
 * `post-model-call`. `prepare` runs `pre-model-call` for each profile that is tried.
 */
export async function requestReply(
  original: ModelCall,
  prepare: (call: ModelCall) => Promise<ModelCall>,
): Promise<{ outcome: Outcome; vetted: Settled<"post-model-call"> }> {
  const call = await prepare(original);
  const { caller, route, history } = call;
  const outcome = await (call.reply ? replyAsPlugin(call) : sendWithRetries(call));

  const kind = kindOf(outcome);
  const failed = [...call.failed, route];
  const fallback = (isTransient(kind) || kind === "auth") && caller.engine.profiles.around(route, failed);
  if (fallback) {
    const message = `Profile "${route.key}" failed; trying "${fallback.key}".`;
    caller.engine.logger.warn({ ...caller.ids, kind }, message);
    return requestReply({ ...original, history, route: fallback, failed }, prepare);
  }

  const reply = outcome instanceof Error ? undefined : outcome;
  const fields: HookValues<"post-model-call"> = {
    callSite: call.callSite,
    isSideCall: !call.stream,
    stopReason: reply?.stopReason ?? null,
    ...(outcome instanceof Error && { error: toRunError(outcome) }),
    messagesView: history,
    model: reply?.model ?? route.provider.model,
    usage: call.usages.reduce((sum, usage) => addUsage(sum, usage), NO_USAGE),
    content: reply?.content ?? NONE,
    messages: history,
    decision: "stop",
  };
  const derive = ({ messages }: typeof fields): Partial<typeof fields> => ({ messagesView: messages });
  const vetted = await dispatch(caller, "post-model-call", fields, { guards: deferredBy(call), derive });
  return { outcome, vetted };
}

export function endWithUser(messages: readonly Message[]): readonly Message[] {
  return messages.at(-1)?.role === "user" ? messages : Object.freeze([...messages, goOnMessage()]);
}

/** Runs `pre-model-call`. The call keeps its route unless a hook names a profile that has not failed. */
export async function applyHooks(call: ModelCall): Promise<ModelCall> {
  const { caller, callSite, history, failed } = call;
  const { profiles } = caller.engine;
  const routeFor = (key: string | null): Route => {
    const chosen = callSite !== null && (key === null ? profiles.resolve(null) : profiles.find(key));
    return (chosen && profiles.around(chosen, failed)) || call.route;
  };
  const fields: HookValues<"pre-model-call"> = {
    callSite,
    isSideCall: !call.stream,
    systemPrompt: call.systemPrompt,
    modelProfile: failed.length > 0 ? call.route.key : call.modelProfile,
    deferAssistantOutput: false,
    messages: history,
    toolNames: call.catalog.names,
    settings: call.settings,
    abortReason: null,
    refusal: null,
    reply: null,
    messagesView: history,
    model: call.route.provider.model,
    isFailover: failed.length > 0,
  };
  const { values, edits } = await dispatch(caller, "pre-model-call", fields, {
    derive: (next) => ({ messagesView: next.messages, model: routeFor(next.modelProfile).provider.model }),
  });
  const route = routeFor(values.modelProfile);
  const catalog = call.catalog.only(values.toolNames);
  const systemPrompt = withoutStaleNotes(values.systemPrompt, call.catalog, catalog);
  const messages = values.messages === history ? history : repairEdits(caller, editsOf("messages", edits));
  const settings = withPossibleChoice(mergeSettings(route.settings, values.settings), catalog);
  return { ...call, route, catalog, systemPrompt, messages, settings, edits, reply: values.reply };
}

/** A choice among tools that are not offered is left out. */
function withPossibleChoice(settings: ModelSettings, { specs, names }: Catalog): ModelSettings {
  const { toolChoice, ...rest } = settings;
  const isPossible =
    typeof toolChoice === "object" ? specs.some(({ name }) => name === toolChoice.name) : names.length > 0;
  return toolChoice === undefined || isPossible ? settings : Object.freeze(rest);
}

async function replyAsPlugin(call: ModelCall): Promise<Completion> {
  // Thinking is bound to the request that a vendor signed it for, which this is not.
  const content = Object.freeze((call.reply ?? NONE).filter((block) => !isThinking(block)));
  const stopReason = content.some(isToolUse) ? "tool_use" : "end_turn";
  const usage = Object.freeze({ ...NO_USAGE, costUsd: 0 });
  const answer = { model: call.route.provider.model, stopReason, usage };
  countAttempt(call, { ...answer, plugin: editsOf("reply", call.edits).at(-1)?.plugin });
  const filter = new TextFilter(call);
  return filter.finish({ ...answer, content }).finally(() => filter.close());
}

/** A part of a system prompt that is about one tool, or with a final `*` about all that start alike. */
const NOTE = /(?:\n\n)?<(\w+) tools="([\w-]+)(\*?)">.*?<\/\1>/gs;

/** Leaves out the notes whose tools have all been removed, by whichever hook. */
function withoutStaleNotes(prompt: string | null, before: Catalog, after: Catalog): string | null {
  if (!prompt || after.names.length === before.names.length) return prompt;
  const rest = prompt.replace(NOTE, (note, _tag, start: string, star: string) => {
    const isAbout = (name: string): boolean => (star ? name.startsWith(start) : name === start);
    return before.names.some(isAbout) && !after.names.some(isAbout) ? "" : note;
  });
  return rest || null;
}
