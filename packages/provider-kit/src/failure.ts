/** A failed call, as a provider met it. */
export interface RawFailure {
  status?: number;
  /** With names in lower case. */
  headers?: Record<string, string | undefined>;
  /** The response's text, or an error event of its stream. */
  body?: unknown;
  thrown?: unknown;
}

/** What can be learned from one, in any vendor's format. */
export interface Failure {
  /** Absent if the vendor sent no error status: a lost connection, or an error inside a stream. */
  status: number | undefined;
  /** The error's name and the vendor's type, code and reasons, separated by spaces. */
  codes: string;
  message: string;
  headers: Record<string, string | undefined>;
  retryAfterMs: number | undefined;
}

type Fields = Record<string, unknown>;

export function readFailure({ status, headers = {}, body, thrown }: RawFailure): Failure {
  const error = fieldsOf(thrown);
  const vendor = errorIn(parseBody(body) ?? thrown);
  // OpenRouter says only that its provider failed, and passes on what that one said.
  const upstream = errorIn(parseBody(fieldsOf(vendor.metadata).raw));
  const details = [vendor.details].flat().map(fieldsOf);
  const cause = fieldsOf(error.cause);
  const codes = [
    error.name,
    cause.code,
    ...[vendor, upstream].flatMap(({ type, code, status }) => [type, code, status]),
    headers["x-amzn-errortype"],
  ];
  const reasons = [
    reasonIn(vendor) ?? error.message,
    reasonIn(upstream),
    isText(vendor.param) && `(param: ${vendor.param})`,
    // llama.cpp gives its window beside the message.
    typeof vendor.n_ctx === "number" && `(n_ctx: ${vendor.n_ctx})`,
  ];
  return {
    status: [status, Number(vendor.code)].find(
      (status): status is number => typeof status === "number" && status >= 400 && status < 600,
    ),
    codes: [...codes, ...details.flatMap((detail) => [detail.error_code, detail.reason])]
      .filter(isText)
      .join(" "),
    message: reasons.filter(isText).join(" "),
    headers,
    retryAfterMs: waitOf(headers, details.map((detail) => detail.retryDelay).find(isText)),
  };
}

function errorIn(body: unknown): Fields {
  const fields = body instanceof Error ? { ...body, message: body.message } : fieldsOf([body].flat()[0]);
  return isText(fields.error) && isText(fields.message) ? fields : fieldsOf(fields.error ?? fields);
}

/** Servers built on FastAPI, Mistral's among them, give a list of problems that each quote the input. */
function reasonIn({ message, detail }: Fields): string | undefined {
  const reason = message || detail;
  if (isText(reason)) return reason;
  return reason ? JSON.stringify(reason, (key, value) => (key === "input" ? undefined : value)) : undefined;
}

function waitOf(headers: Failure["headers"], retryDelay = ""): number | undefined {
  const after = headers["retry-after"] || "none";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number.parseFloat(retryDelay) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

function parseBody(body: unknown): unknown {
  if (!isText(body)) return body || undefined;
  try {
    return JSON.parse(body);
  } catch {
    // A proxy's HTML page says less than its status does.
    return body.trimStart().startsWith("<") ? undefined : body;
  }
}

function fieldsOf(value: unknown): Fields {
  if (typeof value === "string") return { message: value };
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
