import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import type { ConversationInfo, EventQuery, Runtime } from "@vellumai/runtime";
import { isSame } from "../api/access.js";
import type { Settings } from "../options.js";
import { Backlog } from "./backlog.js";
import type { Draft } from "./drafts.js";

const PAGE_LENGTH = 50;

/** What a stream covers. */
export interface Range {
  conversation: ConversationInfo;
  after: number;
  /** Narrows it to one turn. It ends when `ended` settles, or when `isOver` says so after a read. */
  turn?: { id: string; ended?: Promise<unknown>; isOver?(): Promise<boolean> };
}

export async function lastSeqOf(runtime: Runtime, conversationId: string): Promise<number> {
  const [last] = await runtime.conversations.events(conversationId, { reverse: true, limit: 1 });
  return last?.seq ?? 0;
}

/** One client's place in a conversation. It reads the log only as fast as the client reads. */
export class Follower {
  readonly #runtime: Runtime;
  readonly #pollMs: number;
  readonly #maxBytes: number;
  readonly #backlog: Backlog;
  #pageLength = PAGE_LENGTH;
  #wake = (): void => {};
  #ending: "now" | "when_caught_up" | "when_idle" | null = null;

  constructor({ runtime, limits }: Settings) {
    this.#runtime = runtime;
    this.#pollMs = limits.pollMs;
    this.#maxBytes = limits.maxBufferedBytes;
    this.#backlog = new Backlog(limits.maxBufferedBytes);
  }

  hear(event: RuntimeEvent): void {
    this.#backlog.hear(event);
    this.#wake();
  }

  /** Begins with what has streamed of a reply, after a word to clients that reconnect with part of it. */
  catchUp({ after, deltas }: Draft): void {
    const [first] = deltas;
    if (!first) return;
    const { conversationId, turnId, runId } = first;
    this.#backlog.anchor(after);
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
    const { conversations } = this.#runtime;
    const backlog = this.#backlog;
    const inRange = (events: RuntimeEvent[]): RuntimeEvent[] =>
      turn ? events.filter(({ turnId }) => turnId === turn.id) : events;
    const finish = (): void => this.#finish();
    turn?.ended?.then(finish, finish);

    const head = await lastSeqOf(this.#runtime, conversation.id);
    backlog.anchor(head);
    // A bare `seq` beyond the log is from a deleted conversation that had this id.
    let cursor = after > head ? 0 : after;
    const timer = setInterval(() => this.#poll(), this.#pollMs).unref();
    try {
      while (this.#ending !== "now") {
        if (backlog.isBehind) {
          backlog.isBehind = false;
          const isFinal = this.#ending === "when_caught_up";
          const query = { after: cursor, turnId: turn?.id, limit: this.#pageLength };
          const { page, isLastPage } = await this.#read(conversation.id, query);
          // Only what was heard before this check is known to be from the same owner.
          const vouchedFor = backlog.length;
          const now = await conversations.get(conversation.id);
          if (!isSame(conversation, now)) return;

          cursor = page.at(-1)?.seq ?? cursor;
          backlog.isBehind ||= !isLastPage;
          yield inRange(backlog.merge(page, vouchedFor, !backlog.isBehind || (isFinal && isLastPage)));
          if (isFinal && isLastPage) return;
          const mayBeOver = isLastPage && (now.status !== "running" || now.turnId !== turn?.id);
          if (mayBeOver && (await turn?.isOver?.())) this.#finish();
          if (this.#ending === "when_idle" && !turn && now.status !== "running") this.#finish();
        } else if (backlog.length > 0) {
          yield inRange(backlog.merge([], backlog.length, true));
        } else {
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
        }
      }
    } finally {
      clearInterval(timer);
    }
  }

  /** Keeps only as much of a page as a stalled client may hold on to, and at least one event. */
  async #read(id: string, query: EventQuery): Promise<{ page: StoredEvent[]; isLastPage: boolean }> {
    const events = await this.#runtime.conversations.events(id, query);
    let length = 0;
    const filledAt = events.findIndex((event) => {
      length += JSON.stringify(event).length;
      return length > this.#maxBytes;
    });
    const page = filledAt < 0 ? events : events.slice(0, filledAt + 1);
    const isLastPage = page.length === events.length && events.length < this.#pageLength;
    this.#pageLength = filledAt < 0 ? Math.min(this.#pageLength * 2, PAGE_LENGTH) : page.length;
    return { page, isLastPage };
  }

  #finish(): void {
    if (this.#ending !== "now") this.#ending = "when_caught_up";
    this.#poll();
  }

  #poll(): void {
    this.#backlog.isBehind = true;
    this.#wake();
  }
}
