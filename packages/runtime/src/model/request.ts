import type { Message, ModelRequest, ModelSettings } from "@vellumai/plugin-api";
import { NONE } from "../history/plain.js";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { dispatch, type Edit } from "../hooks/dispatch.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Caller, CallPlan } from "./call.js";
import { mergeSettings, type Route } from "./profiles.js";

/** A request as `pre-model-call` left it. */
export interface RequestDraft {
  readonly route: Route;
  readonly systemPrompt: string | null;
  readonly messages: readonly Message[];
  readonly catalog: Catalog;
  readonly settings: ModelSettings;
  readonly edits: readonly Edit[];
  /** The plugins that deferred the reply, and so must vet it. */
  readonly deferrers: readonly string[];
}

export function draftWithoutHooks(
  { systemPrompt, messages, catalog, settings }: CallPlan,
  route: Route,
): RequestDraft {
  return { route, systemPrompt, messages: messages(), catalog, settings, edits: NONE, deferrers: NONE };
}

export async function draftWithHooks(
  caller: Caller,
  plan: CallPlan,
  planned: Route,
  failed: readonly Route[],
): Promise<RequestDraft> {
  const { profiles } = caller.engine;
  const routeFor = (key: string | null): Route => {
    const chosen = plan.callSite === null ? undefined : key === null ? profiles.active : profiles.find(key);
    return (chosen && profiles.around(chosen, failed)) ?? planned;
  };
  const messages = plan.messages();
  const { values, edits } = await dispatch(
    caller,
    "pre-model-call",
    {
      conversationId: caller.scope.conversationId,
      scope: caller.scope,
      callSite: plan.callSite,
      systemPrompt: plan.systemPrompt,
      modelProfile: failed.length > 0 ? planned.key : plan.modelProfile,
      deferAssistantOutput: false,
      messages,
      toolNames: plan.catalog.names,
      settings: plan.settings,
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
    catalog: plan.catalog.only(values.toolNames),
    settings: values.settings,
    edits,
    deferrers: editsOf("deferAssistantOutput", edits).map(({ plugin }) => plugin),
  };
}

export function toRequest(draft: RequestDraft, messages: readonly Message[]): ModelRequest {
  const { route, systemPrompt, catalog } = draft;
  const settings = mergeSettings(route.settings, draft.settings);
  const { toolChoice } = settings;
  const isChoicePossible =
    typeof toolChoice === "object" ? catalog.get(toolChoice.name) : catalog.names.length > 0;
  if (toolChoice === undefined || isChoicePossible) {
    return { systemPrompt, messages, tools: catalog.specs, settings };
  }
  const { toolChoice: _, ...rest } = settings;
  return { systemPrompt, messages, tools: catalog.specs, settings: Object.freeze(rest) };
}
