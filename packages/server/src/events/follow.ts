import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type ConversationInfo, type RuntimeMethods } from "@vellumai/runtime";
import { asLogged, type FollowedLog, Follower, relayedEvents } from "@vellumai/runtime/internal";
import type { Access } from "../api/access.js";
import type { Draft } from "./drafts.js";

/** What a stream covers. */
export interface Range {
  conversation: ConversationInfo;
  after: number;
  /** Narrows it to one turn. It ends when `ended` settles, or when `isOver` says so after a read. */
  turn?: { id: string; ended?: Promise<unknown>; isOver?(): Promise<boolean> };
}

export async function lastSeqOf(runtime: RuntimeMethods, conversationId: string): Promise<number> {
  const [last] = await runtime.conversations.events(conversationId, { reverse: true, limit: 1 });
  return last?.seq ?? 0;
}

/** One client's stream of a conversation's events. It reads the log only as fast as the client reads. */
export class Subscription {
  /** Stops it, and frees its place among the open streams. `batches` does so as it ends. */
  leave = (): void => this.stop();
  readonly #follower: Follower;
  #wake = (): void => {};
  /** The client has had everything, and is waiting for more. */
  #isWaiting = false;
  #lastStored: { runId: string; seq: number } | undefined;
  #ending: "now" | "when_caught_up" | "when_idle" | null = null;

  constructor(private readonly access: Access) {
    this.#follower = new Follower({ maxSize: access.settings.limits.maxBufferedBytes });
  }

  hear(event: RuntimeEvent): void {
    const previous = this.#previousOf(event);
    const isStored = "seq" in event;
    this.#follower.hear(isStored && previous !== undefined ? asLogged(event) : event, previous);
    if (isStored) this.#lastStored = { runId: event.runId, seq: event.seq };
    this.#wake();
  }

  /** Begins with what has streamed of a reply, after a word to clients that reconnect with part of it. */
  catchUp({ after, deltas }: Draft): void {
    const [first] = deltas;
    if (!first) return;
    const { conversationId, turnId, runId } = first;
    this.#follower.anchor(after);
    for (const event of [{ type: "reply_discarded", conversationId, turnId, runId } as const, ...deltas]) {
      this.hear(event);
    }
  }

  /** Ends the stream once the running turn has been sent. */
  drain(): void {
    this.#ending ??= "when_idle";
    this.#poll();
  }

  stop(): void {
    this.#ending = "now";
    this.#wake();
  }

  /** Every event in order, in batches. A poll that finds nothing gives an empty one. */
  async *batches({ conversation, after, turn }: Range): AsyncGenerator<RuntimeEvent[]> {
    const { runtime, settings } = this.access;
    const { conversations } = runtime;
    const follower = this.#follower;
    const finish = (): void => this.#finish();
    turn?.ended?.then(finish, finish);
    let now = conversation;
    const log: FollowedLog = {
      read: (query) => conversations.events(conversation.id, { ...query, turnId: turn?.id }),
      // What has been heard may be from another owner's conversation with the same id.
      async confirm() {
        const found = await conversations.get(conversation.id);
        if (found?.incarnation !== conversation.incarnation)
          throw new AgentError("conversation_not_found", "It has been deleted.");
        now = found;
      },
    };

    const timer = setInterval(() => this.#poll(), settings.limits.pollMs).unref();
    try {
      const head = await lastSeqOf(runtime, conversation.id);
      follower.anchor(head);
      // A bare `seq` beyond the log is from a deleted conversation that had this id.
      follower.poll(after > head ? 0 : after);
      while (this.#ending !== "now") {
        if (!follower.hasMore) {
          this.#isWaiting = true;
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
          this.#isWaiting = false;
          continue;
        }
        const isLast = this.#ending === "when_caught_up";
        const { events, isAtEnd } = await follower.next(log, isLast);
        yield turn ? events.filter(({ turnId }) => turnId === turn.id) : events;
        if (!isAtEnd) continue;
        if (isLast) return;
        const isRunning = now.status === "running" && (!turn || now.turnId === turn.id);
        if (!isRunning && (turn ? await turn.isOver?.() : this.#ending === "when_idle")) this.#finish();
      }
    } catch (thrown) {
      if (!AgentError.is(thrown, "conversation_not_found")) throw thrown;
    } finally {
      clearInterval(timer);
      this.leave();
    }
  }

  /**
   * Spares a read in the middle of a run of this process. Its start and end are still read, which confirms the
   * conversation's owner and status. So is what a slow client has missed, which bounds its backlog.
   */
  #previousOf(event: RuntimeEvent): number | undefined {
    const last = this.#lastStored;
    const isMidRun = event.runId === last?.runId && !("exitReason" in event);
    return isMidRun && this.#isWaiting && !relayedEvents.has(event) ? last?.seq : undefined;
  }

  #finish(): void {
    if (this.#ending !== "now") this.#ending = "when_caught_up";
    this.#poll();
  }

  #poll(): void {
    this.#follower.poll();
    this.#wake();
  }
}
