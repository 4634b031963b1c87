import type { ProviderErrorKind } from "@vellumai/plugin-api";
import type { Failure } from "./failure.js";

const OUT_OF_CREDIT = /insufficient_quota|enforced_spend_limit_reached|billing_error/;
const THROTTLED = /rate_limit|slow_down|RESOURCE_EXHAUSTED|Throttling/;
const BAD_KEY = /authentication_error|permission_error|invalid_api_key|API_KEY_INVALID|LoadAPIKey/;
const TOO_LARGE = /context_length_exceeded|exceed_context_size|request_too_large/;
const TOO_LARGE_TEXT = new RegExp(
  [
    "(prompt|input) (is )?too long",
    "input token count.{0,40} exceeds the maximum",
    "maximum (context|prompt) length",
    "exceeds? (the )?(available )?context (size|window|limit|length)",
    "longer than the maximum model length",
  ].join("|"),
  "i",
);
const BAD_REQUEST =
  /invalid_request|not_found_error|ERR_INVALID_URL|AI_(Unsupported|InvalidArgument|InvalidPrompt|LoadSetting|NoSuchModel)/;

/** Decides between a retry, a failover, compaction and giving up. */
export function classify(failure: Failure): ProviderErrorKind {
  const kind = kindOf(failure);
  const isRetried = kind === "rate_limit" || kind === "unavailable";
  const shouldRetry = failure.headers["x-should-retry"];
  if (shouldRetry === "false" && isRetried) return "invalid_request";
  if (shouldRetry === "true" && !isRetried && kind !== "context_overflow") return "unavailable";
  return kind;
}

/** Throttling comes before overflow, since its text often speaks of tokens too. */
function kindOf({ status, codes, message }: Failure): ProviderErrorKind {
  // Waiting does not refill an account, but another profile may have credit.
  if (status === 402 || OUT_OF_CREDIT.test(codes) || /credit balance is too low/i.test(message)) {
    return "auth";
  }
  if (status === 429 || THROTTLED.test(codes) || /too many tokens, please wait/i.test(message)) {
    return "rate_limit";
  }
  if (status === 401 || status === 403 || BAD_KEY.test(codes)) return "auth";
  if (status === 413 || TOO_LARGE.test(codes) || TOO_LARGE_TEXT.test(message)) return "context_overflow";
  if (status === undefined) return BAD_REQUEST.test(codes) ? "invalid_request" : "unavailable";
  return status === 408 || status === 409 || status >= 500 ? "unavailable" : "invalid_request";
}
