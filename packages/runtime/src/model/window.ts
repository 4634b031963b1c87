import { ProviderError } from "../errors/errors.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { withDeadline } from "../waiting/deadline.js";
import type { ModelCall } from "./call.js";
import { requestTokens } from "./meter.js";
import type { Route } from "./profiles.js";

/** A server may be restarted with another window. */
const ASK_EVERY_MS = 60_000;

const reports = new WeakMap<Route, { askedAt: number; window: number | undefined }>();

/** For a server that cuts long prompts silently: asks for its window, and refuses what it would cut. */
export async function checkWindow(call: ModelCall): Promise<ProviderError | undefined> {
  const { route } = call;
  const { engine, signal } = call.caller;
  const { provider, configuredWindow = Infinity } = route;
  if (Date.now() - (reports.get(route)?.askedAt ?? 0) > ASK_EVERY_MS) {
    try {
      const wait = { signal, ms: engine.limits.modelIdleTimeoutMs };
      const window = await withDeadline((deadline) => provider.fetchInputTokens?.(deadline.signal), wait);
      reports.set(route, { askedAt: Date.now(), window });
      if (window) engine.profiles.setWindow(route, Math.min(window, configuredWindow));
    } catch {
      // If the server is down, the request itself will say so.
      throwIfCancelled(signal);
    }
  }
  const window = reports.get(route)?.window;
  const tokens = requestTokens(call);
  if (!window || tokens <= window) return undefined;
  const message = `The request has about ${tokens} tokens, and the server runs ${provider.name}/${provider.model} with a window of ${window}. Give it a larger one.`;
  return new ProviderError(message, { kind: "context_overflow" });
}
