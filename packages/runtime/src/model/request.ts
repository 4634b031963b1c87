import type { Message, ModelRequest } from "@vellumai/plugin-api";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import type { ModelCall, ModelCaller, RequestDraft } from "./caller.js";
import { mergeSettings, type Route } from "./profiles.js";

/** Runs `pre-model-call`. The call goes to `planned` unless a hook names a profile that has not failed. */
export async function draftRequest(
  caller: ModelCaller,
  call: ModelCall,
  planned: Route,
  failed: readonly Route[],
): Promise<RequestDraft> {
  const { profiles } = caller.engine;
  const routeFor = (key: string | null): Route => {
    const chosen = call.callSite === null ? undefined : key === null ? profiles.active : profiles.find(key);
    return (chosen && profiles.around(chosen, failed)) ?? planned;
  };
  const messages = call.messages();
  const { values, edits } = await dispatch(
    caller,
    "pre-model-call",
    {
      conversationId: caller.scope.conversationId,
      scope: caller.scope,
      callSite: call.callSite,
      isSideCall: call.stream === null,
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
  return {
    route: routeFor(values.modelProfile),
    systemPrompt: values.systemPrompt,
    messages: values.messages === messages ? messages : repairEdits(caller, editsOf("messages", edits)),
    catalog: call.catalog.only(values.toolNames),
    settings: values.settings,
    reply: values.reply,
    edits,
  };
}

export function toRequest(draft: RequestDraft, messages: readonly Message[]): ModelRequest {
  const { route, systemPrompt, catalog } = draft;
  const settings = mergeSettings(route.settings, draft.settings);
  const { toolChoice } = settings;
  const isChoicePossible =
    typeof toolChoice === "object"
      ? catalog.specs.some(({ name }) => name === toolChoice.name)
      : catalog.names.length > 0;
  if (toolChoice === undefined || isChoicePossible) {
    return { systemPrompt, messages, tools: catalog.specs, settings };
  }
  const { toolChoice: _, ...rest } = settings;
  return { systemPrompt, messages, tools: catalog.specs, settings: Object.freeze(rest) };
}
