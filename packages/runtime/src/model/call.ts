import type {
  Completion,
  ContentBlock,
  LLMCallSite,
  Message,
  ModelSettings,
  RunIds,
  RunScope,
  RuntimeEvent,
} from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { type AgentError, kindOf, toRunError } from "../errors/errors.js";
import { NONE } from "../history/plain.js";
import { NO_USAGE } from "../history/tokens.js";
import { dispatch, type Settled } from "../hooks/dispatch.js";
import type { HookSite } from "../hooks/pipeline.js";
import type { Catalog } from "../plugins/catalog.js";
import type { Cancellation } from "../waiting/cancellation.js";
import type { Route } from "./profiles.js";
import { draftWithHooks, draftWithoutHooks, type RequestDraft, toRequest } from "./request.js";
import type { ReplyStream } from "./stream.js";
import { isTransient, transmit } from "./transport.js";

/** How often hooks may ask the model again, in one run or one detached call. */
export const MAX_CONTINUES = 5;

/** On whose behalf a model is called. */
export interface Caller extends HookSite {
  readonly engine: Engine;
  readonly cancellation: Cancellation;
  readonly scope: RunScope;
  readonly ids: RunIds;
  readonly emit: (event: RuntimeEvent) => void;
  /** Counts an answered call. */
  readonly record: (completion: Completion, callSite: LLMCallSite | null, route: Route) => void;
}

/** A model call before any hook has seen it. */
export interface CallPlan {
  readonly callSite: LLMCallSite | null;
  readonly systemPrompt: string | null;
  readonly modelProfile: string | null;
  readonly settings: ModelSettings;
  readonly catalog: Catalog;
  readonly stream: ReplyStream | null;
  /** Read again for a failover, since `seal` may have changed them. */
  readonly messages: () => readonly Message[];
  /** Has the last word on the messages of each request. */
  readonly seal: (draft: RequestDraft) => readonly Message[];
}

export interface Exchange {
  readonly draft: RequestDraft;
  readonly outcome: Completion | AgentError;
}

/** From `pre-model-call` to a reply or a final rejection, failing over while a fallback is left. */
export async function exchange(caller: Caller, plan: CallPlan): Promise<Exchange> {
  const { callSite } = plan;
  let failed: readonly Route[] = NONE;
  let planned = caller.engine.profiles.resolve(plan.modelProfile);
  for (;;) {
    const draft = caller.pipeline.has("pre-model-call")
      ? await draftWithHooks(caller, plan, planned, failed)
      : draftWithoutHooks(plan, planned);
    caller.cancellation.throwIfCancelled();
    const { route } = draft;
    const stream = draft.deferrers.length > 0 ? null : plan.stream;
    const outcome = await transmit(caller, {
      route,
      request: toRequest(draft, plan.seal(draft)),
      callSite,
      stream,
    });
    if (!(outcome instanceof Error)) {
      caller.record(outcome, callSite, route);
      return { draft, outcome };
    }
    failed = [...failed, route];
    const fallback =
      (isTransient(outcome) || kindOf(outcome) === "auth") && caller.engine.profiles.around(route, failed);
    if (!fallback) return { draft, outcome };
    caller.engine.logger.warn(
      { ...caller.ids, kind: kindOf(outcome) },
      `Profile "${route.key}" failed; trying "${fallback.key}".`,
    );
    planned = fallback;
  }
}

/** Runs `post-model-call` on a reply or a rejection. */
export function vet(
  caller: Caller,
  { callSite, stream, messages: read }: CallPlan,
  { draft, outcome }: Exchange,
): Promise<Settled<"post-model-call">> {
  const reply = outcome instanceof Error ? undefined : outcome;
  const messages = read();
  const values = {
    conversationId: caller.scope.conversationId,
    scope: caller.scope,
    callSite,
    isSideCall: stream === null,
    stopReason: reply?.stopReason ?? null,
    messagesView: messages,
    model: reply?.model ?? draft.route.provider.model,
    usage: reply?.usage ?? NO_USAGE,
    content: reply?.content ?? (NONE as readonly ContentBlock[]),
    messages,
    decision: "stop" as const,
  };
  return dispatch(
    caller,
    "post-model-call",
    reply ? values : { ...values, error: toRunError(outcome as AgentError) },
    {
      guards: draft.deferrers,
      derive: (next) => ({ messagesView: next.messages }),
    },
  );
}
