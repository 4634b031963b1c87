import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type ConversationInfo, eventForEndUser, type Runtime } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Env } from "../api/access.js";
import { Refusal } from "../api/refusals.js";
import type { Caller, Settings } from "../options.js";
import { toCursor } from "./cursor.js";
import { Drafts } from "./drafts.js";
import { eventStream } from "./event-stream.js";
import { type Range, Subscription } from "./follow.js";

/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 15_000;
const WRITE_LENGTH = 64 * 1024;
const encoder = new TextEncoder();
const HEADERS = {
  "Content-Type": "text/event-stream",
  Connection: "keep-alive",
  "Transfer-Encoding": "chunked",
  "X-Accel-Buffering": "no",
};

export interface Listener {
  hear(event: RuntimeEvent): unknown;
  /** The server is shutting down. */
  drain(): void;
  stop(): void;
}

/** The open event streams. They share one subscription, so an event costs only those who follow it. */
export class Streams {
  readonly #settings: Settings;
  readonly #byConversation = new Map<string, Set<Listener>>();
  readonly #byUser = new Map<string, Set<Listener>>();
  readonly #drafts = new Drafts();
  readonly #unsubscribe: () => void;
  #isDraining = false;

  constructor(runtime: Runtime, settings: Settings) {
    this.#settings = settings;
    this.#unsubscribe = runtime.subscribe((event) => {
      const key = keyIn(event.tenantId, event.conversationId ?? "");
      this.#drafts.hear(key, event);
      for (const each of this.#byConversation.get(key) ?? []) each.hear(event);
    });
  }

  get isDraining(): boolean {
    return this.#isDraining;
  }

  drain(): void {
    this.#isDraining = true;
    for (const listeners of this.#byConversation.values()) for (const each of listeners) each.drain();
    this.#stopIfDrained();
  }

  /** The range's events until the client leaves, with the start of a reply that is under way. */
  follow(c: Context<Env>, range: Range): AsyncGenerator<RuntimeEvent[]> {
    const subscription = new Subscription(c.var.access.runtime, this.#settings);
    const leave = this.listen(c, range.conversation.id, subscription);
    this.#catchUp(c, subscription, range);
    return (async function* () {
      try {
        yield* subscription.batches(range);
      } finally {
        leave();
      }
    })();
  }

  /** Answers with server-sent events. Given a function, it listens first, so nothing that it causes is missed. */
  async open(
    c: Context<Env>,
    conversationId: string,
    begin: Range | (() => Promise<Range>),
  ): Promise<Response> {
    const subscription = new Subscription(c.var.access.runtime, this.#settings);
    const leave = this.listen(c, conversationId, subscription);
    if (typeof begin !== "function") this.#catchUp(c, subscription, begin);
    const range = await Promise.resolve(typeof begin === "function" ? begin() : begin).catch((error) => {
      leave();
      throw error;
    });

    const writes = this.#writes(subscription, range, c.var.access.caller, leave);
    async function stop(): Promise<void> {
      leave();
      await writes.return(undefined);
    }
    c.req.raw.signal.addEventListener("abort", stop);
    const body = eventStream(c.var.access, { read: () => writes.next(), cancel: stop });
    return c.body(body, 200, HEADERS);
  }

  /** Tells the listener of a conversation's events, until the client leaves or the returned function is called. */
  listen(c: Context<Env>, conversationId: string, listener: Listener): () => void {
    const { maxStreamsPerUser } = this.#settings.limits;
    const { tenantId, userId = "" } = c.var.access.caller;
    const user = c.var.access.runsServer ? undefined : keyIn(tenantId, userId);
    if (user !== undefined && (this.#byUser.get(user)?.size ?? 0) >= maxStreamsPerUser) {
      throw new Refusal(429, "too_many_streams", `You have ${maxStreamsPerUser} streams open. Close one.`);
    }
    const leaveUser = user === undefined ? undefined : addTo(this.#byUser, user, listener);
    const leaveConversation = addTo(this.#byConversation, keyIn(tenantId, conversationId), listener);
    if (this.#isDraining) listener.drain();

    const leave = (): void => {
      listener.stop();
      leaveUser?.();
      leaveConversation();
      this.#stopIfDrained();
    };
    // Nothing reads the body of a HEAD request, or of one whose client has already left.
    const { signal } = c.req.raw;
    if (signal.aborted || c.req.method === "HEAD") leave();
    signal.addEventListener("abort", leave);
    return leave;
  }

  #catchUp(c: Context<Env>, subscription: Subscription, { conversation, after }: Range): void {
    const draft = this.#drafts.of(keyIn(c.var.access.caller.tenantId, conversation.id));
    if (draft && draft.turnId === conversation.turnId && draft.after >= after) subscription.catchUp(draft);
  }

  async *#writes(
    subscription: Subscription,
    range: Range,
    caller: Caller,
    leave: () => void,
  ): AsyncGenerator<Uint8Array, undefined> {
    let wroteAt = Number.NEGATIVE_INFINITY;
    try {
      for await (const batch of subscription.batches(range)) {
        const shown = batch.flatMap((event) =>
          caller.isOperator ? event : (eventForEndUser(event, this.#settings.show) ?? []),
        );
        if (shown.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS) continue;
        for (const text of toWrites(range.conversation, shown)) yield encoder.encode(text);
        wroteAt = performance.now();
      }
    } catch (error) {
      if (!AgentError.is(error, "runtime_closed")) this.#settings.onError(error);
    } finally {
      leave();
    }
  }

  #stopIfDrained(): void {
    if (this.#isDraining && this.#byConversation.size === 0) this.#unsubscribe();
  }
}

/** For maps that serve every tenant, since two tenants can have a conversation or a user with one id. */
function keyIn(tenantId: string | null | undefined, id: string): string {
  return tenantId ? `${tenantId.length}:${tenantId}${id}` : `:${id}`;
}

/** Adds the listener to a group, until the returned function is called. */
function addTo(groups: Map<string, Set<Listener>>, key: string, listener: Listener): () => void {
  const group = groups.get(key) ?? new Set();
  groups.set(key, group.add(listener));
  return () => {
    group.delete(listener);
    if (group.size === 0 && groups.get(key) === group) groups.delete(key);
  };
}

/** Small events share a write, and large ones are serialised one at a time. No events make a heartbeat. */
function* toWrites(conversation: ConversationInfo, events: readonly RuntimeEvent[]): Generator<string> {
  let text = "";
  for (const event of events) {
    if (text.length >= WRITE_LENGTH) {
      yield text;
      text = "";
    }
    text += toFrame(conversation, event);
  }
  yield text || ":\n\n";
}

/** JSON has no line breaks, so an event is one `data` line. */
function toFrame(conversation: ConversationInfo, event: RuntimeEvent): string {
  const id = "seq" in event && event.seq > 0 ? `id: ${toCursor(conversation, event.seq)}\n` : "";
  return `${id}data: ${JSON.stringify(event)}\n\n`;
}
