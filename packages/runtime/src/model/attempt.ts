import type { Completion, OperationOutcome, Usage } from "@vellumai/plugin-api";
import { AgentError, isTransient, messageOf, ProviderError } from "../errors/errors.js";
import { checked } from "../errors/shape.js";
import { describeFailure, instrumented } from "../hooks/instrument.js";
import { Cancelled, pause, throwIfCancelled } from "../waiting/cancellation.js";
import { TimedOut, withDeadline } from "../waiting/deadline.js";
import type { ModelCall } from "./call.js";
import { Meter } from "./meter.js";
import type { Provider, RequestAdapted } from "./provider.js";
import { toCompletion } from "./reply.js";
import { liveStream, TextFilter } from "./text-filter.js";
import { checkWindow } from "./window.js";

const MAX_BACKOFF_MS = 8_000;
/** A vendor that asks for a longer wait than this is treated as down. */
const MAX_RETRY_AFTER_MS = 60_000;

/** A reply, or the provider's last error. */
export type Outcome = Completion | AgentError;

/** How an attempt ended. One that failed may have cost something all the same. */
type Result = Completion | { readonly thrown: unknown; readonly usage: Usage | undefined };

/** Sends one request to one profile, retrying what waiting can cure, and passes the text through `model-text`. */
export async function sendWithRetries(call: ModelCall): Promise<Outcome> {
  const { route } = call;
  const { engine, pipeline, signal } = call.caller;
  const tooLarge = route.provider.fetchInputTokens && (await checkWindow(call));
  if (tooLarge) return tooLarge;

  for (let number = 1; ; number++) {
    throwIfCancelled(signal);
    const filter = pipeline.has("model-text") ? new TextFilter(call) : undefined;
    let thrown: unknown;
    try {
      const result = await (pipeline.instruments.length > 0 ? traced : attempt)(call, filter, number);
      if ("content" in result) return filter ? await filter.finish(result) : result;
      thrown = filter?.failure ?? result.thrown;
    } finally {
      filter?.close();
    }
    if (!AgentError.is(thrown, "provider_error")) throw thrown;
    call.stream?.discard();
    const { kind, retryAfterMs, maxInputTokens, shouldRetry = isTransient(kind) } = thrown as ProviderError;
    // From now on, compaction starts in time.
    if (maxInputTokens && maxInputTokens < route.maxInputTokens)
      engine.profiles.setWindow(route, maxInputTokens);
    const backoff = Math.min(engine.limits.retryDelayMs * 2 ** (number - 1), MAX_BACKOFF_MS);
    const delay = retryAfterMs ?? backoff * (0.75 + Math.random() / 4);
    if (!shouldRetry || number > engine.limits.maxRetries || delay > MAX_RETRY_AFTER_MS) return thrown;
    await pause(delay, signal);
  }
}

/** Asks the provider once, and counts what that cost. */
async function attempt(call: ModelCall, filter: TextFilter | undefined): Promise<Result> {
  const { caller, messages, systemPrompt, catalog, settings, outputSchema } = call;
  const { provider, supportsVision } = call.route;
  const output = filter ?? liveStream(call);
  const meter = new Meter(call);
  const limits = { signal: (filter ?? caller).signal, ms: caller.engine.limits.modelIdleTimeoutMs };
  try {
    const reply = await withDeadline(
      (deadline) =>
        provider.sendMessage(messages, {
          systemPrompt,
          tools: catalog.specs,
          settings,
          outputSchema: outputSchema ?? undefined,
          supportsVision,
          conversation: call.stream?.history.key,
          signal: deadline.signal,
          onEvent(event) {
            if (deadline.isOver) return;
            deadline.touch();
            if (event.type === "request_adapted") return announce(call, event);
            meter.hear(event);
            if (event.type !== "usage") output?.show(event);
          },
        }),
      limits,
    );
    const subject = `Provider "${provider.name}" gave a malformed reply`;
    const completion = checked("provider_error", subject, () => toCompletion(reply, provider.model));
    return Object.freeze({ ...completion, usage: meter.countReply(completion, reply.billing) });
  } catch (thrown) {
    return { thrown: explain(thrown, provider), usage: meter.countFailure(thrown) };
  }
}

/** The same attempt, inside the plugins' instruments. */
function traced(call: ModelCall, filter: TextFilter | undefined, number: number): Promise<Result> {
  const { caller, callSite, route, systemPrompt, messages, catalog, settings } = call;
  const target = { provider: route.provider.name, model: route.provider.model, profile: route.key };
  const request = Object.freeze({ systemPrompt, messages, tools: catalog.specs, settings });
  const sent = { callSite, attempt: number, request, originalRequest: request };
  const operation = { type: "model", scope: caller.scope, ...target, ...sent } as const;
  return instrumented(caller.pipeline, operation, () => attempt(call, filter), describe);
}

function describe(result: Result): OperationOutcome {
  if ("content" in result) return { status: "ok", ...result };
  return { ...describeFailure(result.thrown), ...(result.usage && { usage: result.usage }) };
}

function announce({ caller: { ids, engine }, route: { key } }: ModelCall, adapted: RequestAdapted): void {
  const { type, isNew } = adapted;
  const { code, message, kind } = adapted.error;
  const error = Object.freeze({ code, message, kind });
  const changes = Object.freeze([...adapted.changes]);
  if (isNew) engine.logger.warn({ ...ids, changes }, `Profile "${key}" took a request only with changes.`);
  engine.emit(Object.freeze({ type, ...ids, profile: key, changes, error }));
}

function explain(thrown: unknown, { name }: Provider): unknown {
  if (thrown instanceof Cancelled || AgentError.is(thrown, "provider_error")) return thrown;
  if (thrown instanceof TimedOut) {
    const message = `Provider "${name}" went silent and ${thrown.message} (limits.modelIdleTimeoutMs).`;
    return new ProviderError(message, { kind: "unavailable" });
  }
  const message = `Provider "${name}" failed: ${messageOf(thrown)}`;
  return new AgentError("provider_error", message, { cause: thrown });
}
