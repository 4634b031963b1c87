import type { RuntimeEvent } from "@vellumai/plugin-api";
import { createParser } from "eventsource-parser";

const TOKEN_KEY = "vellum-inspector-token";
const UNREACHABLE =
  "The server cannot be reached. Check that it is running; if it has restarted, open the address that it printed.";

export class ApiError extends Error {
  /** 0 if there was no answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** Builds a path in which every value is one segment. It is relative, so the API can be mounted anywhere. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map((value) => encodeURIComponent(value)));
}

async function request(url: string, init: RequestInit): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${encodeToken(token)}` }) };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error?.message ?? `The server answered ${response.status}.`);
}

/** No token has other characters, and `fetch` would refuse them as if the server were down. */
function encodeToken(token: string): string {
  return token.replace(/[^!-~]/g, "?");
}

export async function get<Value>(url: string, signal?: AbortSignal): Promise<Value> {
  return (await request(url, { signal })).json();
}

export function change(
  method: "POST" | "PATCH" | "DELETE",
  url: string,
  body: object = {},
): Promise<Response> {
  return request(url, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

/** The events of each network chunk together. `EventSource` cannot send a token, so this uses `fetch`. */
export async function* eventBatches(url: string, signal: AbortSignal): AsyncGenerator<RuntimeEvent[]> {
  const { body } = await request(url, { signal });
  const events: RuntimeEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    parser.feed(chunk.value);
    yield events.splice(0);
  }
}
