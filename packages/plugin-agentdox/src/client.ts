import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";
import * as z from "zod/mini";
import type { Settings } from "./options.js";

const MAX_REPLY_BYTES = 32 * 2 ** 20;
const NEVER_CONNECTED = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"]);
/** Nobody waits for a read-back, and a session can hold megabytes. */
const READ_BACK_TIMEOUTS = 5;

const message = z.object({ content: z.string(), refs: z.nullish(z.array(z.string())) });
const layer = z.nullish(z.object({ chars: z.number() }));
const items = z.optional(z.array(z.unknown()));
const slice = z.object({
  prompt: z.string(),
  briefChars: z.optional(z.number()),
  memory: items,
  docs: items,
  passages: items,
  sessionMessages: z._default(z.array(message), []),
  layers: z.nullish(z.object({ group: layer, personal: layer })),
});
const sessionHead = z.object({ id: z.string().check(z.minLength(1)), title: z.string() });
const sessionHeads = z.array(sessionHead);
const session = z.object({ scope: z.string(), messages: z.array(message) });
const appended = z.object({ id: z.number() });

export type Slice = z.infer<typeof slice>;
export type Session = z.infer<typeof session>;
type SessionHead = z.infer<typeof sessionHead>;

export interface NewMessage {
  role: "user" | "assistant";
  content: string;
  refs: string[];
}

/** `unreachable`: the request never left. `silent`: no whole answer came. Otherwise, the HTTP status. */
type Failure = "unreachable" | "silent" | number;

export class RequestError extends Error {
  constructor(
    message: string,
    readonly failure: Failure,
    /** The server's own word, such as `session_not_found`. */
    readonly reason?: string,
  ) {
    super(message);
  }

  /** Whether the server may have done what was asked. */
  get mayHaveLanded(): boolean {
    const { failure } = this;
    return typeof failure === "number" ? failure < 300 || failure >= 500 : failure === "silent";
  }
}

export function failedAs(error: unknown, ...failures: Failure[]): error is RequestError {
  return error instanceof RequestError && failures.includes(error.failure);
}

/** The agentdox protocol. Every call rejects with a `RequestError`, by its deadline at the latest. */
export class Client {
  isClosed = false;
  readonly #open = new Set<AbortController>();
  /** Chosen as for models and MCP servers. Empty if there is none. */
  readonly #proxy: string;
  #tunnel: Promise<Dispatcher> | undefined;

  constructor(private readonly settings: Settings) {
    this.#proxy = /^https:/i.test(settings.url) ? getProxyForUrl(settings.url) : "";
  }

  assemble(request: object, deadline: number): Promise<Slice> {
    return this.#request(slice, "/context/assemble", deadline, request);
  }

  createSession(scope: string, title: string, deadline: number): Promise<SessionHead> {
    return this.#request(sessionHead, "/sessions", deadline, { scope, title });
  }

  append(sessionId: string, body: NewMessage, deadline: number): Promise<unknown> {
    return this.#request(appended, `/sessions/${encodeURIComponent(sessionId)}/messages`, deadline, body);
  }

  newestSessions(scope: string): Promise<SessionHead[]> {
    const query = new URLSearchParams({ scope, limit: "1000" });
    return this.#request(sessionHeads, `/sessions?${query}`, this.#readBackDeadline());
  }

  /** Null if the server no longer has it. */
  async readSession(id: string): Promise<Session | null> {
    try {
      return await this.#request(session, `/sessions/${encodeURIComponent(id)}`, this.#readBackDeadline());
    } catch (error) {
      if (isSessionGone(error)) return null;
      throw error;
    }
  }

  close(): void {
    this.isClosed = true;
    for (const request of this.#open) request.abort();
  }

  #readBackDeadline(): number {
    return Date.now() + this.settings.timeoutMs * READ_BACK_TIMEOUTS;
  }

  async #request<Reply>(
    schema: z.ZodMiniType<Reply>,
    path: string,
    deadline: number,
    body?: object,
  ): Promise<Reply> {
    const { status, text } = await this.#exchange(path, deadline, body);
    const json = parseJson(text);
    if (status >= 300) {
      const hint = status === 401 || status === 403 ? "; check the token and its grants" : "";
      throw new RequestError(`the server answered ${status}${hint}`, status, json?.error);
    }
    const reply = schema.safeParse(json);
    if (!reply.success) throw new RequestError("the reply is not an agentdox one; check the URL", status);
    return reply.data;
  }

  async #exchange(path: string, deadline: number, body?: object): Promise<{ status: number; text: string }> {
    // A process that was paused past its deadline must not write: another may have taken over.
    if (this.isClosed || Date.now() >= deadline) throw new RequestError("time ran out", "unreachable");
    const { url, token } = this.settings;
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), deadline - Date.now()).unref();
    this.#open.add(request);
    try {
      // This loads Node's own `fetch` before undici, which would otherwise take over the whole program's.
      const headers = new Headers({ authorization: `Bearer ${token}` });
      if (body) headers.set("content-type", "application/json");
      if (this.#proxy)
        this.#tunnel ??= import("undici").then(({ ProxyAgent }) => new ProxyAgent(this.#proxy));
      const response = await fetch(url.replace(/\/+$/, "") + path, {
        method: body ? "POST" : "GET",
        headers,
        body: body && JSON.stringify(body),
        redirect: "manual",
        signal: request.signal,
        dispatcher: this.#tunnel && (await this.#tunnel),
      } as RequestInit);
      return { status: response.status, text: await readText(response) };
    } catch (error) {
      if (error instanceof RequestError) throw error;
      if (request.signal.aborted) throw new RequestError("the server did not answer in time", "silent");
      const code = (error as { cause?: { code?: string } }).cause?.code ?? "no cause given";
      const route = this.#proxy && " through the proxy";
      const failure = NEVER_CONNECTED.has(code) ? "unreachable" : "silent";
      throw new RequestError(`the connection${route} failed (${code})`, failure);
    } finally {
      clearTimeout(timer);
      this.#open.delete(request);
    }
  }
}

/** A 404 from a proxy says nothing of the session, so the server's own word is required. */
export function isSessionGone(error: unknown): boolean {
  return failedAs(error, 404) && (error.reason === "session_not_found" || error.reason === "not_found");
}

async function readText({ body, status }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new RequestError("the reply is over 32 MiB", status);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parseJson(text: string): { error?: string } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
