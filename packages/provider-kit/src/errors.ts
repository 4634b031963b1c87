import { ProviderError } from "@vellumai/runtime";
import { classify, POLICY_STOP } from "./classify.js";
import { type Failure, type RawFailure, readFailure } from "./failure.js";

const MAX_MESSAGE_CHARS = 1_000;
const MIN_SECRET_CHARS = 8;
const SECRET_HEADER = /auth|key|token|secret|cookie/i;
const LOOKS_SECRET =
  /\b(?:sk|gsk|xai|pplx|hf)[-_][\w*-]{8,}|\bAIza[\w-]{20,}|(?<=\bBearer |[?&](?:api[-_]?)?key=)[^\s"'&]+|(?<=:\/\/)[^\s/@]+(?=@)/gi;

/** Which model failed, and the headers that were sent to it, whose secrets a server may quote. */
export interface FailedCall {
  readonly name: string;
  readonly model: string;
  readonly headers: readonly unknown[];
}

/** The error has no `cause`: the original may hold the whole request, and would put it in logs. */
export function toProviderError(raw: RawFailure, call: FailedCall): ProviderError {
  const failure = readFailure(raw);
  const secrets = call.headers.flatMap(secretsIn);
  const reason = secrets
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), reasonOf(failure))
    .slice(0, MAX_MESSAGE_CHARS)
    .replace(LOOKS_SECRET, "[redacted]")
    .toWellFormed();
  const status = failure.status ? ` with HTTP ${failure.status}` : "";
  return new ProviderError(`${call.name}/${call.model} failed${status}: ${reason}`, classify(failure));
}

function reasonOf({ status, codes, message }: Failure): string {
  // Servers quote the key that they refuse, and parsers quote the reply that they cannot read.
  if (status === 401) return "The API key was refused. Check that it is set, current and for this vendor.";
  if (status === 407) return `The proxy wants a user and password, as in HTTPS_PROXY. ${message}`.trim();
  const policy = codes.split(" ").find((code) => POLICY_STOP.test(code));
  if (policy) return `(${policy}) ${message}`;
  return /AI_(JSONParse|TypeValidation)Error|SyntaxError/.test(codes)
    ? "The server sent malformed data."
    : message || "No reason was given.";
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
