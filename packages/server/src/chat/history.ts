import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Approval, StoredEvent, Suspension } from "@vellumai/plugin-api";
import {
  type ConversationInfo,
  type EventQuery,
  type QueuedMessage,
  type TranscriptEntry,
  toUIMessages,
  type UIMessage,
  type UIMessagesOptions,
} from "@vellumai/runtime";
import type { Access } from "../api/access.js";
import type { ChatMessage } from "../client/protocol.js";
import { withFileAddresses } from "./files.js";

export const PAGE_TURNS = 25;

const SHOWN = [
  "message",
  "tool_result",
  "turn_completed",
  "approval_requested",
  "approval_resolved",
  "suspension_requested",
  "suspension_resolved",
] as const;

/** A conversation as `useChat` messages. It is read one turn at a time, and keeps no file in memory. */
export class ChatHistory {
  #pending: Promise<[Approval[], Suspension[]]> | undefined;

  /** `path` is the conversation's own, which the addresses of its files begin with. */
  constructor(
    private readonly access: Access,
    readonly conversation: ConversationInfo,
    private readonly path: string,
  ) {}

  /** Rejects if the id has passed to another conversation, which also vouches for all that was read before. */
  events(query: EventQuery): Promise<StoredEvent[]> {
    const { id, incarnation } = this.conversation;
    return this.access.runtime.conversations.events(id, { ...query, incarnation });
  }

  async queued(): Promise<QueuedMessage[]> {
    const queued = await this.access.runtime.conversations.queued(this.conversation.id);
    return queued.filter(({ isHidden }) => !isHidden);
  }

  /** The latest turns, or those before a message. */
  async page(limit: number, before?: string): Promise<ChatMessage[]> {
    const entryId = before?.replace(/:reply$/, "");
    const [start] = entryId ? await this.events({ turnId: entryId, limit: 1 }) : [];
    const isInImport = entryId !== undefined && !start;
    const turns: ChatMessage[][] = [];
    let oldest = entryId;
    for await (const turnId of isInImport ? [] : this.#turnIdsBefore(start?.seq)) {
      if (turns.length === limit) return markEarlier(turns.flat());
      const messages = await this.turn(turnId);
      if (messages.length > 0) turns.unshift(messages);
      oldest = turnId;
    }
    const entries = await this.#imported({ before: oldest, limit: 2 * limit + 1 });
    const hasEarlier = entries.length > 2 * limit;
    // Results go on the page that has their calls.
    if (hasEarlier && entries[0]?.message.content[0]?.type === "tool_result") entries.shift();
    const messages = [...this.#toMessages(entries), ...turns.flat()];
    return hasEarlier ? markEarlier(messages) : messages;
  }

  async turn(turnId: string): Promise<ChatMessage[]> {
    // SQLite answers without a pause, so a page of photos would otherwise hold up every other request.
    await yieldToOthers();
    const query = { conversationId: this.conversation.id };
    const { runtime } = this.access;
    this.#pending ??= Promise.all([runtime.approvals.list(query), runtime.suspensions.list(query)]);
    const [approvals, suspensions] = await this.#pending;
    const events = await this.events({ turnId, types: SHOWN });
    return this.#toMessages(events.flatMap(toEntry), { turnId }, { approvals, suspensions, events });
  }

  /** `messages`, followed by those of `queued` whose turns have not begun meanwhile. */
  withQueued(messages: readonly ChatMessage[], queued: readonly QueuedMessage[]): ChatMessage[] {
    const waiting = queued
      .filter(({ turnId }) => !messages.some(({ id }) => id === turnId))
      .flatMap((each) => this.#toMessages([queuedEntry(each)], { turnId: each.turnId, isQueued: true }));
    return [...messages, ...waiting];
  }

  /** One message, with its files as data URLs. */
  async messageWithFiles(messageId: string): Promise<UIMessage | undefined> {
    const turnId = messageId.replace(/:reply$/, "");
    const queued = (await this.queued()).filter((each) => each.turnId === turnId).map(queuedEntry);
    const entries = [...(await this.events({ turnId, types: ["message"] })).flatMap(toEntry), ...queued];
    if (entries.length === 0) {
      const [first] = await this.events({ types: ["turn_started"], limit: 1 });
      const imported = await this.#imported({ before: first?.turnId });
      entries.push(...imported.filter(({ id }) => id === turnId));
    }
    return toUIMessages(entries).find(({ id }) => id === messageId);
  }

  async *#turnIdsBefore(before: number | undefined): AsyncGenerator<string> {
    const limit = PAGE_TURNS + 1;
    let starts: StoredEvent[];
    do {
      starts = await this.events({ types: ["turn_started"], reverse: true, before, limit });
      for (const start of starts) if ("isResumed" in start && !start.isResumed) yield start.turnId;
      before = starts.at(-1)?.seq;
    } while (starts.length === limit);
  }

  /** History that the embedder brought has no events, and stands before the first turn. */
  async #imported(query: { before?: string; limit?: number }): Promise<TranscriptEntry[]> {
    const { id, incarnation } = this.conversation;
    const entries = await this.access.runtime.conversations.transcript(id, { ...query, incarnation });
    return entries.filter(({ turnId }) => turnId === null);
  }

  #toMessages(
    entries: readonly TranscriptEntry[],
    metadata: ChatMessage["metadata"] = {},
    outcomes?: UIMessagesOptions,
  ): ChatMessage[] {
    return toUIMessages(entries, { ...outcomes, show: this.access.settings.show }).map((message) => ({
      ...withFileAddresses(message, this.path),
      metadata,
    }));
  }
}

function toEntry(event: StoredEvent): TranscriptEntry[] {
  const { turnId, at } = event;
  if (event.type === "message") return [{ ...event, isHidden: event.isHidden || undefined }];
  if (event.type !== "tool_result") return [];
  return [{ id: `${event.seq}`, turnId, at, message: { role: "user", content: [event.result] } }];
}

function queuedEntry({ turnId, content }: QueuedMessage): TranscriptEntry {
  return { id: turnId, turnId, at: 0, message: { role: "user", content: [...content] } };
}

function markEarlier(messages: ChatMessage[]): ChatMessage[] {
  return messages.map((message, index) =>
    index === 0 ? { ...message, metadata: { ...message.metadata, hasEarlier: true } } : message,
  );
}
