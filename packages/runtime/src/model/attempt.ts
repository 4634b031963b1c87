import type { Completion, ModelOperation, Usage } from "@vellumai/plugin-api";
import { AgentError, messageOf, ProviderError } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import { isCutOff } from "../log/turn.js";
import { Cancelled, throwIfCancelled } from "../waiting/cancellation.js";
import { TimedOut, withDeadline } from "../waiting/deadline.js";
import type { CallRecord, ModelCall, ModelCaller } from "./call.js";
import { Meter } from "./meter.js";
import type { Route } from "./profiles.js";
import type { Provider, ProviderEvent, ProviderReply, RequestAdapted } from "./provider.js";
import { toCompletion } from "./reply.js";
import { liveStream, TextFilter } from "./text-filter.js";

/** Hears of each attempt that was answered, or that cost something. */
export type CountAttempt = (attempt: Omit<CallRecord, "callSite" | "profile">) => void;

/** How an attempt ended. One that failed may have cost something all the same. */
type Result =
  | { readonly reply: Completion; readonly contextTokens: number | undefined }
  | { readonly thrown: unknown; readonly usage: Usage | undefined };

/**
 * Asks the provider once, counts that, and passes the text through `model-text`. Throws `Cancelled`, a
 * `provider_error`, or the failure of a critical plugin.
 */
export async function attempt(
  caller: ModelCaller,
  call: ModelCall,
  route: Route,
  count: CountAttempt,
  number: number,
): Promise<Completion> {
  throwIfCancelled(caller.signal);
  const { pipeline } = caller;
  const filter = pipeline.has("model-text") ? new TextFilter(caller, call) : null;
  const work = (): Promise<Result> =>
    askProvider(caller, call, route, filter ?? liveStream(call), filter?.signal);
  try {
    const result = await (pipeline.instruments.length === 0
      ? work()
      : instrumented(pipeline, operationOf(caller, call, route, number), work, (ended) =>
          "reply" in ended
            ? { status: "ok", ...ended.reply }
            : { ...describeFailure(ended.thrown), ...(ended.usage && { usage: ended.usage }) },
        ));
    if ("thrown" in result) {
      const { thrown, usage } = result;
      if (usage) count({ model: route.provider.model, stopReason: null, usage, isIncomplete: true });
      throw filter?.failure ?? thrown;
    }
    const { reply, contextTokens } = result;
    const { model, stopReason, usage } = reply;
    count({ model, stopReason, usage, ...(contextTokens !== undefined && { contextTokens }) });
    if (!filter) return reply;
    return Object.freeze({ ...reply, content: await filter.finish(reply.content, isCutOff(stopReason)) });
  } finally {
    filter?.close();
  }
}

async function askProvider(
  caller: ModelCaller,
  call: ModelCall,
  route: Route,
  output: Pick<TextFilter, "show"> | undefined,
  signal = caller.signal,
): Promise<Result> {
  const { provider, supportsVision } = route;
  const { messages, systemPrompt, catalog, settings, outputSchema } = call;
  const meter = new Meter(route, call);
  try {
    const given = await withDeadline(
      (deadline) =>
        provider.sendMessage(messages, {
          systemPrompt,
          tools: catalog.specs,
          settings,
          outputSchema,
          supportsVision,
          conversation: call.stream?.conversation,
          signal: deadline.signal,
          onEvent(event: ProviderEvent) {
            if (deadline.isOver) return;
            deadline.touch();
            if (event.type === "request_adapted") return announce(caller, route, event);
            meter.hear(event);
            if (event.type !== "usage") output?.show(event);
          },
        }),
      { signal, ms: caller.engine.limits.modelIdleTimeoutMs },
    );
    const reply = check(given, provider);
    const usage = meter.ofReply(reply, given.billing);
    return { reply: Object.freeze({ ...reply, usage }), contextTokens: meter.contextTokens };
  } catch (thrown) {
    return { thrown: explain(thrown, provider), usage: meter.ofFailure(thrown) };
  }
}

function operationOf({ scope }: ModelCaller, call: ModelCall, route: Route, attempt: number): ModelOperation {
  const { callSite, systemPrompt, messages, catalog, settings } = call;
  const { name: provider, model } = route.provider;
  const request = Object.freeze({ systemPrompt, messages, tools: catalog.specs, settings });
  const profile = route.key;
  return {
    type: "model",
    scope,
    callSite,
    provider,
    model,
    profile,
    attempt,
    request,
    originalRequest: request,
  };
}

function announce({ emit, ids, engine }: ModelCaller, { key }: Route, adapted: RequestAdapted): void {
  const { type, isNew } = adapted;
  const { code, message, kind } = adapted.error;
  const error = Object.freeze({ code, message, kind });
  const changes = Object.freeze([...adapted.changes]);
  if (isNew) engine.logger.warn({ ...ids, changes }, `Profile "${key}" took a request only with changes.`);
  emit(Object.freeze({ type, ...ids, profile: key, changes, error }));
}

function check(reply: ProviderReply, { name, model }: Provider): Completion {
  try {
    return toCompletion(reply, model);
  } catch (thrown) {
    const problem = describeProblem(thrown);
    throw new AgentError("provider_error", `Provider "${name}" gave a malformed reply: ${problem}`);
  }
}

function explain(thrown: unknown, { name }: Provider): unknown {
  if (thrown instanceof Cancelled || AgentError.is(thrown, "provider_error")) return thrown;
  if (thrown instanceof TimedOut) {
    const message = `Provider "${name}" went silent and ${thrown.message} (limits.modelIdleTimeoutMs).`;
    return new ProviderError(message, { kind: "unavailable" });
  }
  return new AgentError("provider_error", `Provider "${name}" failed: ${messageOf(thrown)}`, {
    cause: thrown,
  });
}
