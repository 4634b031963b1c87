import { type AgentError, ProviderError } from "../../errors/errors.js";
import { throwIfCancelled } from "../../waiting/cancellation.js";
import { withDeadline } from "../../waiting/deadline.js";
import type { ModelCaller, Transmission } from "../caller.js";
import { requestTokens } from "../meter.js";
import type { Route } from "../profiles.js";
import { once } from "./outgoing.js";

/** A server may be restarted with another window. */
const ASK_EVERY_MS = 60_000;
/** A smaller number in a refusal is something else. */
const MIN_WINDOW = 512;

/** Where each server's refusal names its limit. */
const WINDOWS = [
  /n_ctx\W{1,3}(\d+)/,
  /> (\d+)(?: maximum|, decrease)/,
  /with (\d+) maximum context length/,
  /(?:context|prompt|input|model) (?:length|size|window)(?: is| of)?(?: only)?[ :(]+(\d+)(?! tokens\)? (?:exceeds|is))/,
  /(?:tokens allowed|token limit|limit of|limit is)[ :(]+(\d+)/,
  /Limit (\d+) Requested/,
  /should be \[1 (\d+)\]|must be <= (\d+)/,
];

const reportOf = once((route: Route) => ({
  askedAt: Number.NEGATIVE_INFINITY,
  window: undefined as number | undefined,
  ceiling: route.isWindowAssumed ? Number.POSITIVE_INFINITY : route.maxInputTokens,
}));

/** For a server that cuts long prompts silently: asks for its window, and refuses what it would cut. */
export async function checkWindow(
  { engine, signal }: ModelCaller,
  { route, request }: Transmission,
): Promise<AgentError | undefined> {
  const { provider } = route;
  const report = reportOf(route);
  if (Date.now() - report.askedAt > ASK_EVERY_MS) {
    try {
      const wait = { signal, ms: engine.limits.modelIdleTimeoutMs };
      report.window = await withDeadline((deadline) => provider.fetchInputTokens?.(deadline.signal), wait);
      report.askedAt = Date.now();
      if (report.window) engine.profiles.setWindow(route, Math.min(report.window, report.ceiling));
    } catch {
      // If the server is down, the request itself will say so.
      throwIfCancelled(signal);
    }
  }
  const tokens = requestTokens(request);
  if (!report.window || tokens <= report.window) return undefined;
  return new ProviderError(
    `The request has about ${tokens} tokens, and the server runs ${provider.name}/${provider.model} with a window of ${report.window}. Give it a larger one.`,
    { kind: "context_overflow" },
  );
}

/** Lowers the profile's window to the one that a refusal names, so that compaction starts in time from now on. */
export function learnWindow({ engine }: ModelCaller, route: Route, { message }: AgentError): void {
  const text = message.replace(/(?<=\d),(?=\d{3}\b)|(?<=Limit \d+|\[1),/g, "");
  const window = WINDOWS.map((pattern) => Number(pattern.exec(text)?.slice(1).find(Boolean))).find(
    (size) => size >= MIN_WINDOW,
  );
  if (window && window < route.maxInputTokens) engine.profiles.setWindow(route, window);
}
