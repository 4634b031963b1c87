import type { RuntimeEvent } from "@vellumai/plugin-api";
import type { Runtime } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Env } from "../api/access.js";
import { Refusal } from "../api/refusals.js";
import { Drafts } from "./drafts.js";
import { type Range, Subscription } from "./follow.js";

export interface Listener {
  hear(event: RuntimeEvent): unknown;
  /** The server is shutting down. */
  drain(): void;
  stop(): void;
}

/** The open event streams. They share one subscription, so an event costs only those who follow it. */
export class Streams {
  readonly #byConversation = new Map<string, Set<Listener>>();
  readonly #byUser = new Map<string, Set<Listener>>();
  readonly #drafts = new Drafts();
  readonly #unsubscribe: () => void;
  #isDraining = false;

  constructor(runtime: Runtime) {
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

  /** Listens from now on, so that nothing is missed of a turn that is started next. */
  subscribe(c: Context<Env>, conversationId: string): Subscription {
    const subscription = new Subscription(c.var.access);
    subscription.leave = this.listen(c, conversationId, subscription);
    return subscription;
  }

  /** The same, with the start of a reply that is under way in that range. */
  join(c: Context<Env>, { conversation, after }: Range): Subscription {
    const subscription = this.subscribe(c, conversation.id);
    const draft = this.#drafts.of(keyIn(c.var.access.caller.tenantId, conversation.id));
    if (draft && draft.turnId === conversation.turnId && draft.after >= after) subscription.catchUp(draft);
    return subscription;
  }

  /** Tells the listener of a conversation's events, until the client leaves or the returned function is called. */
  listen(c: Context<Env>, conversationId: string, listener: Listener): () => void {
    const { maxStreamsPerUser } = c.var.access.settings.limits;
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
