import type { RuntimeEvent } from "@vellumai/plugin-api";
import { createParser } from "eventsource-parser";

const TOKEN_KEY = "vellum-inspector-token";

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function setToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/** Builds a path in which every value is one segment. It is relative, so the API can be mounted anywhere. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map((value) => encodeURIComponent(value)));
}

async function request(url: string, init: RequestInit): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...init, headers });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error?.message ?? `The server answered ${response.status}.`);
}

export async function get<Value>(url: string, signal?: AbortSignal): Promise<Value> {
  return (await request(url, { signal })).json();
}

export async function post<Value>(url: string, body: object = {}): Promise<Value> {
  const headers = { "Content-Type": "application/json" };
  return (await request(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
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
