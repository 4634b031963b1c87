import type { Completion, JsonSchema, LLMCallSite, ModelRequest } from "@vellumai/plugin-api";
import { type AgentError, kindOf, type ProviderError } from "../errors/errors.js";
import { instrumented } from "../hooks/instrument.js";
import { Cancelled } from "../waiting/cancellation.js";
import { pause } from "../waiting/pause.js";
import { ModelAttempt } from "./attempt.js";
import type { Caller } from "./call.js";
import type { Route } from "./profiles.js";
import type { ReplyStream } from "./stream.js";

const MAX_BACKOFF_MS = 8_000;
/** A vendor that asks for a longer wait than this is treated as down. */
const MAX_RETRY_AFTER_MS = 60_000;

export interface Transmission {
  readonly route: Route;
  readonly request: ModelRequest;
  readonly callSite: LLMCallSite | null;
  readonly outputSchema?: JsonSchema;
  /** Null if nothing may stream. */
  readonly stream: ReplyStream | null;
}

/** Sends one request to one profile, retrying what waiting can cure. Gives the last error; throws `Cancelled`. */
export async function transmit(caller: Caller, transmission: Transmission): Promise<Completion | AgentError> {
  const { maxRetries, retryDelayMs } = caller.engine.limits;
  for (let attempt = 1; ; attempt++) {
    try {
      const isTraced = caller.pipeline.instruments.length > 0;
      return await (isTraced
        ? traced(caller, transmission, attempt)
        : new ModelAttempt(caller, transmission).run());
    } catch (thrown) {
      if (thrown instanceof Cancelled) throw thrown;
      const error = thrown as ProviderError;
      transmission.stream?.discard();
      const backoff =
        Math.min(retryDelayMs * 2 ** (attempt - 1), MAX_BACKOFF_MS) * (0.75 + Math.random() / 4);
      const delay = error.retryAfterMs ?? backoff;
      if (!isTransient(error) || attempt > maxRetries || delay > MAX_RETRY_AFTER_MS) return error;
      await pause(delay, caller.cancellation);
    }
  }
}

export function isTransient(error: AgentError): boolean {
  return kindOf(error) === "rate_limit" || kindOf(error) === "unavailable";
}

function traced(caller: Caller, transmission: Transmission, attempt: number): Promise<Completion> {
  const { route, request, callSite } = transmission;
  const { name: provider, model } = route.provider;
  return instrumented(
    caller.pipeline,
    {
      type: "model",
      scope: caller.scope,
      callSite,
      provider,
      model,
      profile: route.key,
      attempt,
      request: Object.freeze(request),
    },
    async () => new ModelAttempt(caller, transmission).run(),
    ({ usage, model, stopReason }) => ({ status: "ok", usage, model, stopReason }),
  );
}
