import type { UIMessageChunk7 } from "@vellumai/runtime";
import { EventSourceParserStream } from "eventsource-parser/stream";

type HeaderList = NonNullable<RequestInit["headers"]>;

export interface ChatApiOptions {
  /** Where the server's `/chat` is, such as `/agent/chat`. */
  api: string;
  /** The conversation's id. The first message creates it. */
  id: string;
  /** A function is asked for each request, so it can renew a token. */
  headers?: HeaderList | (() => HeaderList | Promise<HeaderList>);
  /** `include` sends cookies to another origin. */
  credentials?: RequestInit["credentials"];
  fetch?: typeof fetch;
}

/** The server answered, and said no. The message is for the user. */
export class RefusedError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** False if the server could not be reached, or asks to be tried again. */
export function isRefusal(error: unknown): error is RefusedError {
  return error instanceof RefusedError && error.status < 502;
}

export async function request(
  options: Omit<ChatApiOptions, "id">,
  path: string,
  init: RequestInit = {},
): Promise<Response> {
  const { api, credentials, headers: given, fetch: send = fetch } = options;
  const headers = new Headers(typeof given === "function" ? await given() : given);
  for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
  if (init.body) headers.set("Content-Type", "application/json");
  const response = await send(api + path, { ...init, credentials, headers });
  if (response.ok) return response;
  const body = Object(await response.json().catch(() => null));
  throw new RefusedError(response.status, body.error?.message ?? "The server is not available. Try again.");
}

export interface ChunkReader {
  /** Undefined at the end. */
  next(): Promise<UIMessageChunk7 | undefined>;
  cancel(): void;
}

/** The server says something every 15 seconds, so a connection that stays silent this long is dead. */
export const SILENCE_MS = 45_000;

export function readChunks({ body }: Response): ChunkReader {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const cancel = (): void => void reader?.cancel().catch(() => {});
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(cancel, SILENCE_MS);
  };
  const parser = new EventSourceParserStream({ onComment: restartTimer });
  const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(parser).getReader();
  return {
    async next() {
      if (!reader) return undefined;
      restartTimer();
      const frame = await reader.read().finally(() => clearTimeout(timer));
      const data = frame.value?.data ?? "[DONE]";
      return data === "[DONE]" ? undefined : JSON.parse(data);
    },
    cancel,
  };
}

/** Ends early if the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
  });
}
