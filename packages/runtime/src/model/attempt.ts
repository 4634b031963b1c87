import type { Completion, ModelOperation, Usage } from "@vellumai/plugin-api";
import { AgentError, messageOf, ProviderError } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import { isCutOff } from "../log/turn.js";
import { Cancelled, throwIfCancelled } from "../waiting/cancellation.js";
import { type Deadline, TimedOut, withDeadline } from "../waiting/deadline.js";
import type { ModelCaller, Transmission } from "./caller.js";
import { Meter } from "./meter.js";
import type { Provider, ProviderEvent, ProviderReply } from "./provider.js";
import { toCompletion } from "./reply.js";
import { TextFilter } from "./text-filter.js";

/** How a request ended. One that failed may have cost something all the same. */
type Result =
  { readonly reply: Completion } | { readonly thrown: unknown; readonly usage: Usage | undefined };

/**
 * Makes one request, counts it, and passes its text through `model-text`. Throws `Cancelled`, a
 * `provider_error`, or the failure of a critical plugin.
 */
export async function attempt(
  caller: ModelCaller,
  transmission: Transmission,
  number: number,
): Promise<Completion> {
  throwIfCancelled(caller.signal);
  const { route, callSite, stream, count } = transmission;
  const filter = caller.pipeline.has("model-text") ? new TextFilter(caller, callSite, stream) : null;
  try {
    const result = await traced(caller, transmission, number, () => send(caller, transmission, filter));
    if ("thrown" in result) {
      const { thrown, usage } = result;
      if (usage) count({ model: route.provider.model, stopReason: null, usage, isIncomplete: true });
      throw filter?.failure ?? thrown;
    }
    const { content, ...answer } = result.reply;
    count(answer);
    return filter
      ? Object.freeze({ ...answer, content: await filter.finish(content, isCutOff(answer.stopReason)) })
      : result.reply;
  } finally {
    filter?.close();
  }
}

async function send(
  { engine, signal }: ModelCaller,
  { route, request, outputSchema, stream }: Transmission,
  filter: TextFilter | null,
): Promise<Result> {
  const { provider } = route;
  const { messages, systemPrompt, tools, settings } = request;
  const meter = new Meter(route, request);
  const audience = filter ?? stream;
  const ask = (deadline: Deadline): Promise<ProviderReply> => {
    const onEvent = (event: ProviderEvent): void => {
      if (deadline.isOver) return;
      deadline.touch();
      meter.hear(event);
      if (event.type !== "usage") audience?.show(event);
    };
    return provider.sendMessage(messages, {
      systemPrompt,
      tools,
      settings,
      outputSchema,
      onEvent,
      signal: deadline.signal,
    });
  };
  try {
    const wait = { signal: filter?.signal ?? signal, ms: engine.limits.modelIdleTimeoutMs };
    const reply = check(await withDeadline(ask, wait), provider);
    return { reply: Object.freeze({ ...reply, usage: meter.ofReply(reply) }) };
  } catch (thrown) {
    return { thrown: explain(thrown, provider), usage: meter.ofFailure(thrown) };
  }
}

function traced(
  { pipeline, scope }: ModelCaller,
  { route, request, originalRequest = request, callSite }: Transmission,
  attempt: number,
  work: () => Promise<Result>,
): Promise<Result> {
  if (pipeline.instruments.length === 0) return work();
  const { name: provider, model } = route.provider;
  const operation: ModelOperation = {
    type: "model",
    scope,
    callSite,
    provider,
    model,
    profile: route.key,
    attempt,
    request: Object.freeze(request),
    originalRequest: Object.freeze(originalRequest),
  };
  return instrumented(pipeline, operation, work, (result) =>
    "reply" in result
      ? { status: "ok", ...result.reply }
      : { ...describeFailure(result.thrown), ...(result.usage && { usage: result.usage }) },
  );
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
