/** What can be learned from anything that a provider package throws or streams as an error. */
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

export function readFailure(thrown: unknown): Failure {
  const error = fieldsOf(thrown);
  const headers = fieldsOf(error.responseHeaders) as Failure["headers"];
  const body = fieldsOf([parseBody(error.responseBody) ?? error.data ?? thrown].flat()[0]);
  const vendor = fieldsOf(body.error ?? body);
  const details = [vendor.details].flat().map(fieldsOf);
  const cause = fieldsOf(error.cause);

  // For an error that opens a stream, the Anthropic package invents a status.
  const isInvented = error.statusCode === 500 && headers["content-type"]?.includes("event-stream");
  const statuses = [isInvented ? undefined : error.statusCode, Number(vendor.code)];
  const codes = [
    error.name,
    cause.code,
    vendor.type,
    vendor.code,
    vendor.status,
    headers["x-amzn-errortype"],
  ];
  return {
    status: statuses.find(
      (status): status is number => typeof status === "number" && status >= 400 && status < 600,
    ),
    codes: [...codes, ...details.flatMap((detail) => [detail.error_code, detail.reason])]
      .filter(isText)
      .join(" "),
    message: [vendor.message, vendor.detail, error.message].find(isText) ?? "No reason was given.",
    headers,
    retryAfterMs: waitOf(headers, details.map((detail) => detail.retryDelay).find(isText)),
  };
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
  if (!isText(body)) return undefined;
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
