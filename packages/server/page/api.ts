import type { RuntimeEvent } from "@vellumai/plugin-api";
import { createParser } from "eventsource-parser";
import { RefusedError, request as send } from "../src/client/api.js";

const TOKEN_KEY = "vellum-inspector-token";
const UNREACHABLE =
  "The server cannot be reached. Check that it is running; if it has restarted, open the address that it printed.";

export function isStatus(error: unknown, status: number): boolean {
  return error instanceof RefusedError && error.status === status;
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

function request(url: string, init: RequestInit): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = token ? { Authorization: `Bearer ${encodeToken(token)}` } : undefined;
  return send({ api: "", headers }, url, init).catch((error) => {
    throw error instanceof RefusedError ? error : new Error(UNREACHABLE);
  });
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
  return request(url, { method, body: JSON.stringify(body) });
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
