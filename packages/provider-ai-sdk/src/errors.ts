import type { RawFailure } from "@vellumai/provider-kit";
import type { AiSdkModel } from "./options.js";

interface CallError {
  statusCode?: number;
  responseHeaders?: RawFailure["headers"];
  responseBody?: string;
  data?: unknown;
}

/** Reads anything that a provider package throws, or streams as an error. */
export function rawFailure(thrown: unknown): RawFailure {
  const { statusCode, responseHeaders: headers, responseBody, data } = (thrown ?? {}) as CallError;
  // For an error inside a stream, the packages invent a status.
  const { response } = (data ?? thrown ?? {}) as { response?: { error?: unknown } };
  if (response?.error) return { headers, body: { error: response.error } };
  const isInvented = statusCode === 500 && headers?.["content-type"]?.includes("event-stream");
  return { status: isInvented ? undefined : statusCode, headers, body: responseBody || data, thrown };
}

/** Provider packages keep their headers, and so their key, in `config`. A wrapped model hides them. */
export async function modelHeaders(model: AiSdkModel): Promise<unknown> {
  const { headers } = (model as { config?: { headers?: unknown } }).config ?? {};
  try {
    return await (typeof headers === "function" ? headers() : headers);
  } catch {
    return undefined;
  }
}
