import { ProviderError } from "@vellumai/runtime";
import { classify } from "./classify.js";
import { type Failure, readFailure } from "./failure.js";
import type { AiSdkModel, AiSdkOptions } from "./options.js";

const MAX_MESSAGE_CHARS = 1_000;
const MIN_SECRET_CHARS = 8;
const SECRET_HEADER = /auth|key|token|secret|cookie/i;
const LOOKS_SECRET =
  /\b(?:sk|gsk|xai|pplx|hf)[-_][\w*-]{8,}|\bAIza[\w-]{20,}|(?<=\bBearer |[?&](?:api[-_]?)?key=)[^\s"'&]+|(?<=:\/\/)[^\s/@]+(?=@)/gi;

/** The error has no `cause`: the original holds the whole request, and would put it in logs. */
export async function toProviderError(
  thrown: unknown,
  model: AiSdkModel,
  options: AiSdkOptions & { name: string },
): Promise<ProviderError> {
  const failure = readFailure(thrown);
  const secrets = [await modelHeaders(model), options.headers].flatMap(secretsIn);
  const reason = secrets
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), reasonOf(failure))
    .slice(0, MAX_MESSAGE_CHARS)
    .replace(LOOKS_SECRET, "[redacted]")
    .toWellFormed();
  const status = failure.status ? ` with HTTP ${failure.status}` : "";
  return new ProviderError(`${options.name}/${model.modelId} failed${status}: ${reason}`, {
    kind: classify(failure),
    retryAfterMs: failure.retryAfterMs,
  });
}

function reasonOf({ status, codes, message }: Failure): string {
  // Servers quote the key that they refuse, and parsers quote the reply that they cannot read.
  if (status === 401) return "The API key was refused. Check that it is set, current and for this vendor.";
  return /AI_(JSONParse|TypeValidation)Error/.test(codes) ? "The server sent malformed data." : message;
}

/** Provider packages keep their headers, and so their key, in `config`. A wrapped model hides them. */
async function modelHeaders(model: AiSdkModel): Promise<unknown> {
  const { headers } = (model as { config?: { headers?: unknown } }).config ?? {};
  try {
    return await (typeof headers === "function" ? headers() : headers);
  } catch {
    return undefined;
  }
}

function secretsIn(headers: unknown): string[] {
  return Object.entries(headers ?? {})
    .filter(([name]) => SECRET_HEADER.test(name))
    .map(([, value]) =>
      String(value)
        .replace(/^(Bearer|Basic) /i, "")
        .trim(),
    )
    .filter((secret) => secret.length >= MIN_SECRET_CHARS);
}
