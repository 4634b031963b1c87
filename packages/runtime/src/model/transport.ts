import type { Completion } from "@vellumai/plugin-api";
import { AgentError, kindOf, type ProviderError } from "../errors/errors.js";
import { pause } from "../waiting/pause.js";
import { attempt } from "./attempt.js";
import type { ModelCaller, Transmission } from "./caller.js";

const MAX_BACKOFF_MS = 8_000;
/** A vendor that asks for a longer wait than this is treated as down. */
const MAX_RETRY_AFTER_MS = 60_000;

/** Sends one request to one profile, retrying what waiting can cure. Gives the provider's last error. */
export async function transmit(
  caller: ModelCaller,
  transmission: Transmission,
): Promise<Completion | AgentError> {
  const { maxRetries, retryDelayMs } = caller.engine.limits;
  for (let number = 1; ; number++) {
    try {
      return await attempt(caller, transmission, number);
    } catch (thrown) {
      if (!AgentError.is(thrown, "provider_error")) throw thrown;
      transmission.stream?.discard();
      const backoff = Math.min(retryDelayMs * 2 ** (number - 1), MAX_BACKOFF_MS) * (0.75 + Math.random() / 4);
      const delay = (thrown as ProviderError).retryAfterMs ?? backoff;
      if (!isTransient(thrown) || number > maxRetries || delay > MAX_RETRY_AFTER_MS) return thrown;
      await pause(delay, caller.signal);
    }
  }
}

export function isTransient(error: AgentError): boolean {
  return kindOf(error) === "rate_limit" || kindOf(error) === "unavailable";
}
