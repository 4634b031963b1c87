import type { Completion, ProviderErrorKind } from "@vellumai/plugin-api";
import { AgentError, type ProviderError } from "../errors/errors.js";
import { pause } from "../waiting/pause.js";
import { attempt, type CountAttempt } from "./attempt.js";
import type { ModelCall, ModelCaller } from "./call.js";
import type { Route } from "./profiles.js";
import { checkWindow } from "./window.js";

const MAX_BACKOFF_MS = 8_000;
/** A vendor that asks for a longer wait than this is treated as down. */
const MAX_RETRY_AFTER_MS = 60_000;

/** Sends one request to one profile, retrying what waiting can cure. Gives the provider's last error. */
export async function sendWithRetries(
  caller: ModelCaller,
  call: ModelCall,
  route: Route,
  count: CountAttempt,
): Promise<Completion | AgentError> {
  const { limits, profiles } = caller.engine;
  const tooLarge = route.provider.fetchInputTokens && (await checkWindow(caller, call, route));
  if (tooLarge) return tooLarge;

  for (let number = 1; ; number++) {
    try {
      return await attempt(caller, call, route, count, number);
    } catch (thrown) {
      if (!AgentError.is(thrown, "provider_error")) throw thrown;
      call.stream?.discard();
      const { kind, retryAfterMs, maxInputTokens, shouldRetry = isTransient(kind) } = thrown as ProviderError;
      // From now on, compaction starts in time.
      if (maxInputTokens && maxInputTokens < route.maxInputTokens) profiles.setWindow(route, maxInputTokens);
      const backoff = Math.min(limits.retryDelayMs * 2 ** (number - 1), MAX_BACKOFF_MS);
      const delay = retryAfterMs ?? backoff * (0.75 + Math.random() / 4);
      if (!shouldRetry || number > limits.maxRetries || delay > MAX_RETRY_AFTER_MS) return thrown;
      await pause(delay, caller.signal);
    }
  }
}

export function isTransient(kind: ProviderErrorKind | undefined): boolean {
  return kind === "rate_limit" || kind === "unavailable";
}
