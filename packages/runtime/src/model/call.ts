import type { Completion, ContentBlock, Usage } from "@vellumai/plugin-api";
import { type AgentError, kindOf, toRunError } from "../errors/errors.js";
import { editsOf } from "../hooks/adopt.js";
import { dispatch, type Settled } from "../hooks/dispatch.js";
import { NONE } from "../log/plain.js";
import { addUsage, NO_USAGE } from "../log/usage.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { negotiate } from "./adapt/negotiate.js";
import type { ModelCall, ModelCaller, RequestDraft, Transmission } from "./caller.js";
import type { Route } from "./profiles.js";
import { draftRequest, toRequest } from "./request.js";
import { filterText } from "./text-filter.js";
import { isTransient } from "./transport.js";

/** How often hooks may ask the model again, in one run or one side call. */
export const MAX_CONTINUES = 5;

const FREE: Usage = Object.freeze({ ...NO_USAGE, costUsd: 0 });

export interface Exchange {
  readonly draft: RequestDraft;
  readonly outcome: Completion | AgentError;
  /** Of every attempt. */
  readonly usage: Usage;
}

/** From `pre-model-call` to a reply or a final rejection, failing over while a fallback is left. */
export async function exchange(caller: ModelCaller, call: ModelCall): Promise<Exchange> {
  const { callSite, outputSchema } = call;
  const { profiles, logger } = caller.engine;
  const failed: Route[] = [];
  let usage = NO_USAGE;
  for (let planned = profiles.resolve(call.modelProfile); ; ) {
    let draft = await draftRequest(caller, call, planned, failed);
    const isOutdated = await call.retrieve?.(draft, failed.length > 0);
    if (isOutdated) draft = await draftRequest(caller, call, planned, failed);
    throwIfCancelled(caller.signal);
    const { route } = draft;
    const transmission: Transmission = {
      route,
      callSite,
      outputSchema,
      request: toRequest(draft, call.seal(draft)),
      stream: deferrersOf(draft).length > 0 ? null : call.stream,
      count(attempt) {
        usage = addUsage(usage, attempt.usage);
        caller.record({
          callSite,
          profile: route.key,
          ...attempt,
          ...(!call.stream && { isSideCall: true }),
        });
      },
    };
    const outcome = await (draft.reply
      ? standIn(caller, transmission, draft)
      : negotiate(caller, transmission));
    if (!(outcome instanceof Error)) return { draft, outcome, usage };

    failed.push(route);
    const fallback = (isTransient(outcome) || kindOf(outcome) === "auth") && profiles.around(route, failed);
    if (!fallback) return { draft, outcome, usage };
    logger.warn(
      { ...caller.ids, kind: kindOf(outcome) },
      `Profile "${route.key}" failed; trying "${fallback.key}".`,
    );
    planned = fallback;
  }
}

async function standIn(
  caller: ModelCaller,
  { route, callSite, count }: Transmission,
  { reply, edits }: RequestDraft,
): Promise<Completion> {
  // Thinking is bound to the request that a vendor signed it for, which this is not.
  const content = (reply ?? NONE).filter(({ type }) => type !== "thinking" && type !== "redacted_thinking");
  const stopReason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const answer = { model: route.provider.model, stopReason, usage: FREE };
  count({ ...answer, plugin: editsOf("reply", edits).at(-1)?.plugin });
  return Object.freeze({ ...answer, content: await filterText(caller, callSite, Object.freeze(content)) });
}

/** The plugins that deferred the reply, and so must vet it. */
function deferrersOf({ edits }: RequestDraft): string[] {
  return editsOf("deferAssistantOutput", edits).map(({ plugin }) => plugin);
}

/** Runs `post-model-call` on a reply or a rejection. */
export function vet(
  caller: ModelCaller,
  call: ModelCall,
  { draft, outcome, usage }: Exchange,
): Promise<Settled<"post-model-call">> {
  const reply = outcome instanceof Error ? undefined : outcome;
  const messages = call.messages();
  return dispatch(
    caller,
    "post-model-call",
    {
      conversationId: caller.scope.conversationId,
      scope: caller.scope,
      callSite: call.callSite,
      isSideCall: call.stream === null,
      stopReason: reply?.stopReason ?? null,
      ...(outcome instanceof Error && { error: toRunError(outcome) }),
      messagesView: messages,
      model: reply?.model ?? draft.route.provider.model,
      usage,
      content: reply?.content ?? (NONE as readonly ContentBlock[]),
      messages,
      decision: "stop",
    },
    { guards: deferrersOf(draft), derive: (next) => ({ messagesView: next.messages }) },
  );
}
