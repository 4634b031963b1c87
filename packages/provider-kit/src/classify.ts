import type { ProviderErrorKind } from "@vellumai/plugin-api";
import type { ProviderErrorOptions } from "@vellumai/runtime";
import type { Failure } from "./failure.js";

const OUT_OF_CREDIT = /insufficient_quota|enforced_spend_limit_reached|billing_error/;
const OUT_OF_CREDIT_TEXT = /credit balance is too low|specified (workspace )?API usage limits/i;
const THROTTLED = /rate_limit|slow_down|RESOURCE_EXHAUSTED|Throttling/;
const BAD_KEY = /authentication_error|permission_error|invalid_api_key|API_KEY_INVALID|LoadAPIKey/;
const TOO_LARGE = /context_length_exceeded|exceed_context_size|request_too_large/;
const TOO_LARGE_TEXT = new RegExp(
  [
    "(prompt|input) (is )?too (long|large)",
    "prompt exceeds max", // Z.ai
    "(input|prompt) token count.{0,40} exceeds the (maximum|limit)", // Gemini, Copilot
    "maximum (context|prompt|allowed input) length",
    "(exceeds?|(greater|longer) than) (the )?(available |model'?s )?context (size|window|limit|length)",
    "longer than the maximum model length", // vLLM
    "context[ _](size|window|length)[ _](has been )?exceed", // LM Studio, LiteLLM, MiniMax
    "context length of only|reached context length|n_keep.{0,20}>= n_ctx", // LM Studio
    "exceeded model token limit", // Kimi
    "reduce the length of the messages", // Groq, Cerebras
    "configured context size is",
    "range of input length should be", // Alibaba
    "input tokens exceed the configured limit", // OpenAI
    "tokens \\+ `max_new_tokens` must be", // Text Generation Inference
    "decoded body exceeds|token limit exceeded|too many (input )?tokens",
  ].join("|"),
  "i",
);
const BAD_REQUEST =
  /invalid_request|invalid_prompt|data_residency|(\b|_)image(\b|_)|not_found_error|ERR_INVALID_URL|AI_(Unsupported|InvalidArgument|InvalidPrompt|LoadSetting|NoSuchModel)/;
const STALE_THINKING = /bound to a different|signature.*thinking|thinking.*signature/is;
const CANNOT_TAKE =
  /image input is not supported|data required for image input|roles must alternate|schema conversion failed/i;

/** A vendor's safety system has stopped the work. Asking again, or asking another model, would get around it. */
export const POLICY_STOP: RegExp =
  /policy_violation|bio_policy|cyber_policy|content_filter|content (management )?policy|usage polic/i;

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

/** Decides between a retry, a failover, compaction and giving up. */
export function classify(failure: Failure): ProviderErrorOptions {
  const { status, retryAfterMs, headers, codes, message } = failure;
  if (POLICY_STOP.test(codes)) return { kind: "invalid_request", status };
  const kind = kindOf(failure);
  if (kind === "context_overflow") return { kind, status, maxInputTokens: windowIn(message) };
  const advice = headers["x-should-retry"];
  const shouldRetry = advice === "true" || advice === "false" ? advice === "true" : undefined;
  const isThinkingRefused = kind === "invalid_request" && STALE_THINKING.test(message);
  return { kind, status, retryAfterMs, shouldRetry, isThinkingRefused };
}

function windowIn(message: string): number | undefined {
  const text = message.replace(/(?<=\d),(?=\d{3}\b)|(?<=Limit \d+|\[1),/g, "");
  const sizes = WINDOWS.map((pattern) => Number(pattern.exec(text)?.slice(1).find(Boolean)));
  return sizes.find((size) => size >= MIN_WINDOW);
}

/** Throttling comes before overflow, since its text often speaks of tokens too. */
function kindOf({ status, codes, message }: Failure): ProviderErrorKind {
  // Waiting does not refill an account, but another profile may have credit.
  if (status === 402 || OUT_OF_CREDIT.test(codes) || OUT_OF_CREDIT_TEXT.test(message)) {
    return "auth";
  }
  // No wait makes room for a request that is larger than a whole minute's allowance.
  const [, limit, requested] = /request too large.*Limit (\d+), Requested (\d+)/is.exec(message) ?? [];
  if (Number(requested) > Number(limit) && Number(limit) > 0) return "context_overflow";
  if (status === 429 || THROTTLED.test(codes) || /too many tokens, please wait/i.test(message)) {
    return "rate_limit";
  }
  if (status === 401 || status === 403 || status === 407 || BAD_KEY.test(codes)) return "auth";
  if (status === 413 || TOO_LARGE.test(codes) || TOO_LARGE_TEXT.test(message)) return "context_overflow";
  if (status === undefined) return BAD_REQUEST.test(codes) ? "invalid_request" : "unavailable";
  // Ollama and llama.cpp answer 500 to what a model or its template cannot take.
  if (status === 500 && CANNOT_TAKE.test(message)) return "invalid_request";
  return status === 408 || status === 409 || status >= 500 ? "unavailable" : "invalid_request";
}
