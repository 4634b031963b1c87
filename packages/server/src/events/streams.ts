import type { RuntimeEvent } from "@vellumai/plugin-api";
import { eventForEndUser } from "@vellumai/runtime";
import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import type { Env } from "../api/access.js";
import { Refusal } from "../api/refusals.js";
import type { Caller, Settings } from "../options.js";
import { Follower, type Range } from "./follow.js";

/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 15_000;
const WRITE_LENGTH = 64 * 1024;

/** The open event streams. They share one subscription, so an event costs only those who follow it. */
export class Streams {
  readonly #settings: Settings;
  readonly #byConversation = new Map<string, Set<Follower>>();
  readonly #byUser = new Map<string, Set<Follower>>();
  #unsubscribe: (() => void) | undefined;
  #isDraining = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get isDraining(): boolean {
    return this.#isDraining;
  }

  drain(): void {
    this.#isDraining = true;
    for (const followers of this.#byConversation.values()) for (const each of followers) each.drain();
  }

  /** Listens before it calls `begin`, so nothing that `begin` causes is missed. */
  async open(c: Context<Env>, conversationId: string, begin: () => Promise<Range>): Promise<Response> {
    const { caller } = c.var;
    const follower = new Follower(this.#settings);
    const leave = this.#join(follower, conversationId, caller);
    const range = await begin().catch((error: unknown) => {
      leave();
      throw error;
    });

    c.header("X-Accel-Buffering", "no");
    return streamSSE(c, async (stream) => {
      const { signal } = c.req.raw;
      stream.onAbort(() => follower.stop());
      // Nothing reads the body of a HEAD request, or of one whose client has already left.
      if (signal.aborted || c.req.method === "HEAD") stream.abort();
      signal.addEventListener("abort", () => stream.abort());
      await this.#pump(follower, range, caller, stream).catch(this.#settings.onError).finally(leave);
    });
  }

  async #pump(follower: Follower, range: Range, caller: Caller, stream: SSEStreamingApi): Promise<void> {
    let wroteAt = Number.NEGATIVE_INFINITY;
    for await (const batch of follower.batches(range)) {
      const shown = batch
        .filter((event) => !range.turn || event.turnId === range.turn.id)
        .flatMap((event) =>
          caller.isOperator ? event : (eventForEndUser(event, this.#settings.show) ?? []),
        );
      if (shown.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS) continue;
      for (const text of toWrites(shown)) await stream.write(text);
      wroteAt = performance.now();
    }
  }

  #join(follower: Follower, conversationId: string, caller: Caller): () => void {
    const { runtime, limits } = this.#settings;
    const user = caller.isOperator ? undefined : caller.userId;
    if (user !== undefined && (this.#byUser.get(user)?.size ?? 0) >= limits.maxStreamsPerUser) {
      throw new Refusal(
        429,
        "too_many_streams",
        `You have ${limits.maxStreamsPerUser} streams open. Close one.`,
      );
    }
    const leaveUser = user === undefined ? undefined : enrol(this.#byUser, user, follower);
    const leaveConversation = enrol(this.#byConversation, conversationId, follower);
    this.#unsubscribe ??= runtime.subscribe((event) => {
      for (const each of this.#byConversation.get(event.conversationId ?? "") ?? []) each.hear(event);
    });
    if (this.#isDraining) follower.drain();

    return () => {
      leaveUser?.();
      leaveConversation();
      if (this.#byConversation.size > 0) return;
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    };
  }
}

/** Adds the follower to a group, until the returned function is called. */
function enrol(groups: Map<string, Set<Follower>>, key: string, follower: Follower): () => void {
  const group = groups.get(key) ?? new Set();
  groups.set(key, group.add(follower));
  return () => {
    group.delete(follower);
    if (group.size === 0) groups.delete(key);
  };
}

/** Small events share a write, and large ones are serialised one at a time. No events make a heartbeat. */
function* toWrites(events: readonly RuntimeEvent[]): Generator<string> {
  let text = "";
  for (const event of events) {
    if (text.length >= WRITE_LENGTH) {
      yield text;
      text = "";
    }
    text += toFrame(event);
  }
  yield text || ":\n\n";
}

/** JSON has no line breaks, so an event is one `data` line. */
function toFrame(event: RuntimeEvent): string {
  const id = "seq" in event && event.seq > 0 ? `id: ${event.seq}\n` : "";
  return `${id}data: ${JSON.stringify(event)}\n\n`;
}
