import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

export const TOKEN = "test-token";

/** Short waits between attempts; long limits, so that a busy machine trips none. */
export const QUICK = {
  token: TOKEN,
  timeoutMs: 20_000,
  flushTimeoutMs: 30_000,
  settleMs: 10,
  retryDelayMs: 2,
  pollIntervalMs: 25,
};

export interface Message {
  id: number;
  role: string;
  content: string;
  at: string;
  refs?: string[];
}

export interface Session {
  id: string;
  scope: string;
  title: string;
  startedAt: string;
  endedAt: null;
  messages: Message[];
}

export interface Call {
  kind: "assemble" | "snapshot" | "create" | "list" | "read" | "append" | "unknown";
  // biome-ignore lint/suspicious/noExplicitAny: whatever the client sent
  body: any;
  bytes: number;
  url: URL;
}

/**
 * `hang` and `drop` do nothing, and then stay silent or cut the connection. The `apply-` ones do the work
 * first. A number is a status to refuse with, and `raw` is a 200 with that text.
 */
export type Fault = "hang" | "drop" | "apply-hang" | "apply-drop" | "apply-502" | number | { raw: string };

type Reply = [status: number, body: unknown];

/** An agentdox server written from its protocol, on a loopback port, with faults on demand. */
export class LoopbackServer {
  url = "";
  calls: Call[] = [];
  sessions: Session[] = [];
  briefs: Record<string, string> = {};
  memories: Record<string, string[]> = {};
  forbidden = new Set<string>();
  token = TOKEN;
  /** Scores move as other scopes fill the index. */
  scoreDrift = 0;
  maxBodyBytes = 2 ** 20;
  /** Before 0.3, the layer fields and `user` were ignored. */
  isOld = false;
  fault: (call: Call) => Fault | undefined | Promise<Fault | undefined> = () => undefined;
  #ids = 0;
  #port = 0;
  readonly #http = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  async listen(): Promise<this> {
    await once(this.#http.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = (this.#http.address() as AddressInfo).port;
    this.url = `http://127.0.0.1:${this.#port}`;
    return this;
  }

  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.#http.close(resolve));
    this.#http.closeAllConnections();
    await closed;
  }

  callsOf(kind: Call["kind"]): Call[] {
    return this.calls.filter((call) => call.kind === kind);
  }

  messages(scope?: string): Message[] {
    const sessions = this.sessions.filter((session) => scope === undefined || session.scope === scope);
    return sessions.flatMap((session) => session.messages).sort((a, b) => a.id - b.id);
  }

  texts(scope?: string): string[] {
    return this.messages(scope).map((message) => message.content);
  }

  /** Fails the next call of that kind. */
  failOnce(kind: Call["kind"], fault: Fault, when = (_call: Call) => true): void {
    const earlier = this.fault;
    let isSpent = false;
    this.fault = (call) => {
      if (isSpent || call.kind !== kind || !when(call)) return earlier(call);
      isSpent = true;
      return fault;
    };
  }

  seed(scope: string, member: string, ...contents: string[]): Session {
    const session = this.#create(scope, "earlier");
    for (const content of contents) this.#add(session, { role: "user", content, refs: [`user:${member}`] });
    return session;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await buffer(request);
    const url = new URL(request.url ?? "/", this.url);
    const body = raw.length > 0 ? JSON.parse(raw.toString()) : undefined;
    const call: Call = { kind: kindOf(`${request.method} ${url.pathname}`), body, bytes: raw.length, url };
    this.calls.push(call);
    const send = ([status, reply]: Reply) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));

    const fault = await this.fault(call);
    if (typeof fault === "number") return send([fault, { error: "injected" }]);
    if (typeof fault === "object") return void response.end(fault.raw);
    const isApplied = fault === undefined || fault.startsWith("apply-");
    const reply = isApplied ? this.#answer(call, request.headers.authorization) : undefined;
    if (fault?.endsWith("drop")) response.destroy();
    else if (fault === "apply-502") send([502, {}]);
    else if (reply && !fault) send(reply);
  }

  #answer({ kind, body, bytes, url }: Call, authorization?: string): Reply {
    if (bytes > this.maxBodyBytes) return [413, { statusCode: 413, error: "Payload Too Large" }];
    const session = this.sessions.find(({ id }) => id === url.pathname.split("/")[2]);
    if (kind === "append" && !session) return [404, { error: "session_not_found" }];
    if (authorization !== `Bearer ${this.token}`) return [401, { error: "unauthorized", message: "no" }];
    if (kind === "unknown" || (kind === "read" && !session)) return [404, { error: "not_found" }];
    const scope = session?.scope ?? body?.scope ?? url.searchParams.get("scope");
    if (!scope) return [400, { error: "scope_required" }];
    if ([scope, body?.group, body?.personal].some((name) => this.forbidden.has(name))) {
      return [403, { error: "forbidden", message: "no" }];
    }

    if (kind === "assemble") return [200, this.#assemble(body)];
    if (kind === "snapshot") return [200, this.#assemble({ scope })];
    if (kind === "create") return [200, this.#create(scope, body.title ?? scope)];
    if (!session) {
      const newest = this.sessions.filter((other) => other.scope === scope).reverse();
      const limit = Number(url.searchParams.get("limit") ?? 50);
      return [200, newest.slice(0, limit).map((other) => ({ ...other, messages: [] }))];
    }
    if (kind === "read") return [200, { ...session, messages: session.messages.slice(0, 1000) }];
    return body.role && body.content
      ? [200, this.#add(session, body)]
      : [400, { error: "role_content_required" }];
  }

  #create(scope: string, title: string): Session {
    const startedAt = new Date().toISOString();
    const session = { id: `s${++this.#ids}`, scope, title, startedAt, endedAt: null, messages: [] };
    this.sessions.push(session);
    return session;
  }

  #add(session: Session, { role, content, refs }: Omit<Message, "id" | "at">): Message {
    const message = { id: ++this.#ids, role, content, at: new Date().toISOString(), refs };
    session.messages.push(message);
    return message;
  }

  #assemble(request: Call["body"]) {
    const { scope, query = "", memoryLimit = 15, sessionLimit = 20, briefChars = 0 } = request;
    const { group, personal, user } = this.isOld ? ({} as Call["body"]) : request;
    const scoreOf = (text: string) =>
      query.split(" ").filter((word: string) => word && text.includes(word)).length;

    const all = this.messages(scope);
    const tailSize = query ? Math.max(1, Math.ceil((2 / 3) * sessionLimit)) : sessionLimit;
    const own = all.filter(({ refs }) => !user || refs?.includes(`user:${user}`));
    const tail = tailSize > 0 ? own.slice(-tailSize) : [];
    const relevant = all.filter((message) => !tail.includes(message) && scoreOf(message.content) > 0);
    const sessionMessages = [...relevant.slice(0, Math.max(0, sessionLimit - tailSize)), ...tail];

    const memory = (this.memories[scope] ?? [])
      .map((content) => ({ content, score: scoreOf(content) + this.scoreDrift }))
      .sort((a, b) => b.score - a.score)
      .slice(0, memoryLimit);
    const section = (heading: string, lines: string[]) => `## ${heading}\n${lines.join("\n") || "(none)"}`;
    const project = [
      `# Project ${scope}`,
      ...(query ? [`Query: ${query}`] : []),
      (this.briefs[scope] ?? "").slice(0, briefChars),
      section(
        "Memory",
        memory.map(({ content, score }) => `- (${score.toFixed(2)}) ${content}`),
      ),
      section(
        "Messages",
        sessionMessages.map(({ role, content }) => `${role}: ${content.slice(0, 400)}`),
      ),
    ].join("\n\n");
    const layer = (name?: string) => (name ? section(name, this.memories[name] ?? []) : "");
    const prompt = [layer(group), project, layer(personal)].filter(Boolean).join("\n\n");
    const layers = {
      group: group ? { scope: group, chars: layer(group).length } : null,
      project: { chars: project.length },
      personal: personal ? { scope: personal, chars: layer(personal).length, handoff: false } : null,
    };
    const assembledAt = new Date().toISOString();
    const use = { hits: this.callsOf("assemble").length, lastHitAt: assembledAt };
    const hits = memory.map(({ content, score }) => ({ entry: { content, ...use }, score }));
    const lists = { memory: hits, docs: [], passages: [], sessionMessages };
    return {
      request,
      assembledAt,
      ...lists,
      prompt,
      chars: prompt.length,
      briefChars,
      ...(!this.isOld && { layers }),
    };
  }
}

function kindOf(route: string): Call["kind"] {
  if (route === "POST /context/assemble") return "assemble";
  if (route === "GET /context/snapshot") return "snapshot";
  if (route === "POST /sessions") return "create";
  if (route === "GET /sessions") return "list";
  if (/^GET \/sessions\/[^/]+$/.test(route)) return "read";
  return /^POST \/sessions\/[^/]+\/messages$/.test(route) ? "append" : "unknown";
}

/** A server for the current test, whose `shop` project has a brief and two memories. */
export async function startServer(): Promise<LoopbackServer> {
  const server = await new LoopbackServer().listen();
  server.briefs.shop = "The shop sells kites.";
  server.memories.shop = ["Deploys happen on Tuesday", "Prices are in euros"];
  onTestFinished(() => server.stop());
  return server;
}

export function until<Value>(check: () => Value | Promise<Value>): Promise<Value> {
  return vi.waitFor(check, { timeout: 40_000, interval: 5 });
}

/** Moves `Date.now` forward for the rest of the test. Timers are untouched. */
export function skipTime(ms: number): void {
  const now = vi.isMockFunction(Date.now)
    ? (vi.mocked(Date.now).getMockImplementation() ?? Date.now)
    : Date.now;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => spy.mockRestore());
}
