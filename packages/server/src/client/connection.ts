import type { ClientMessage } from "./answers.js";
import { type ChatApiOptions, isRefusal, pause, request, SILENCE_MS } from "./api.js";
import type { ChatChanges, ChatMessage } from "./protocol.js";
import { RETRY_MS, type SendRequest, Transport } from "./transport.js";

/** The AI SDK's `Chat`, for React, Vue or Svelte. */
export interface ChatLike {
  messages: { id: string }[];
  readonly status: string;
  resumeStream(): Promise<void>;
  clearError(): void;
  stop(): Promise<void>;
}

/** Options for `new Chat`. */
export interface ChatInit {
  id: string;
  transport: {
    sendMessages(request: SendRequest): Promise<ReadableStream<never>>;
    reconnectToStream(request: { abortSignal?: AbortSignal }): Promise<ReadableStream<never>>;
  };
  sendAutomaticallyWhen(chat: { messages: ClientMessage[] }): boolean;
}

/** `refused` means that the server says no, as it does once a session has ended. Both kinds of failure are retried. */
export type ConnectionStatus = "connecting" | "connected" | "reconnecting" | "refused";

export interface ChatConnection<Chat> {
  readonly chat: Chat;
  /** Loads the latest messages, and keeps the chat up to date until the returned function is called. */
  follow(onStatus?: (status: ConnectionStatus) => void): () => void;
  /** Adds the page of messages before the first one, which has `metadata.hasEarlier` if there is one. */
  loadEarlier(): Promise<void>;
  /** Ends the reply on the server. A call that waits for an answer goes on waiting. */
  stop(): Promise<void>;
}

/** Makes a chat that shows the server's conversation, whoever adds to it. It makes no request until `follow`. */
export function connectChat<Chat extends ChatLike>(
  options: ChatApiOptions,
  createChat: (init: ChatInit) => Chat,
): ChatConnection<Chat> {
  return new Connection(options, createChat);
}

const BUSY_CHECK_MS = 25;
const SLOW_POLL_MS = 5000;

const page = (globalThis as { document?: EventTarget & { hidden: boolean } }).document;

class Connection<Chat extends ChatLike> implements ChatConnection<Chat> {
  readonly chat: Chat;
  readonly #options: ChatApiOptions;
  readonly #path: string;
  readonly #transport: Transport;
  /** The server's messages as of `#latest`. */
  #stored: ChatMessage[] = [];
  #latest: ChatChanges | undefined;
  /** Set by each of the chat's own requests, after which its messages may differ from the server's. */
  #hasDiverged = false;
  #resumedAt: string | undefined;
  #round = new AbortController();
  #onStatus: ((status: ConnectionStatus) => void) | undefined;

  constructor(options: ChatApiOptions, createChat: (init: ChatInit) => Chat) {
    this.#options = options;
    this.#path = `/${encodeURIComponent(options.id)}`;
    const onRequest = (): void => {
      this.#hasDiverged = true;
      this.#round.abort();
    };
    const transport = new Transport(options, onRequest, () => this.#onStatus?.("reconnecting"));
    this.#transport = transport;
    this.chat = createChat({
      id: options.id,
      transport,
      sendAutomaticallyWhen: ({ messages }) =>
        messages.some((each) => transport.answers.unsentIn(each).length > 0),
    });
  }

  follow = (onStatus?: (status: ConnectionStatus) => void): (() => void) => {
    const following = new AbortController();
    const { signal } = following;
    this.#onStatus = onStatus;
    this.#transport.signal = signal;
    onStatus?.("connecting");
    page?.addEventListener("visibilitychange", () => this.#round.abort(), { signal });
    void this.#keepUp(signal);
    return () => {
      following.abort();
      this.#round.abort();
    };
  };

  loadEarlier = async (): Promise<void> => {
    const before = this.#stored[0]?.id;
    if (!before) return;
    const response = await request(this.#options, `${this.#path}?${new URLSearchParams({ before })}`);
    const earlier = this.#withFileUrls((await response.json()) as ChatMessage[]);
    if (this.#stored[0]?.id !== before) return;
    this.#stored = [...earlier, ...this.#stored];
    this.chat.messages = [...earlier, ...this.chat.messages];
  };

  stop = async (): Promise<void> => {
    // If the server cannot be told, at least no message stays on its way there.
    await request(this.#options, `${this.#path}/stop`, { method: "POST" }).catch(() => this.chat.stop());
  };

  /** While a reply streams, the stream keeps the page up to date. Between replies, this does. */
  async #keepUp(following: AbortSignal): Promise<void> {
    let isConnected = false;
    while (!following.aborted) {
      if (this.#transport.open > 0 || this.chat.status === "submitted" || this.chat.status === "streaming") {
        await pause(BUSY_CHECK_MS);
        continue;
      }
      this.#round = new AbortController();
      const { signal } = this.#round;
      try {
        // A hidden tab holds no request open, since a browser allows only six to one server over HTTP/1.1.
        const changes = await this.#fetchChanges(isConnected && !this.#hasDiverged && !page?.hidden, signal);
        if (signal.aborted) continue;
        isConnected = true;
        this.#onStatus?.("connected");
        if (changes) this.#merge(changes);
        if (changes || this.#hasDiverged) await this.#show(signal);
        else if (page?.hidden) await pause(SLOW_POLL_MS, signal);
      } catch (error) {
        if (signal.aborted) continue;
        isConnected = false;
        const isRefused = isRefusal(error) && error.status < 429;
        this.#onStatus?.(isRefused ? "refused" : "reconnecting");
        await pause(isRefused ? SLOW_POLL_MS : RETRY_MS, signal);
      }
    }
  }

  async #fetchChanges(wait: boolean, round: AbortSignal): Promise<ChatChanges | undefined> {
    const query = new URLSearchParams({ after: this.#latest?.cursor ?? "", wait: String(wait) });
    const signal = AbortSignal.any([round, AbortSignal.timeout(SILENCE_MS)]);
    const response = await request(this.#options, `${this.#path}/changes?${query}`, { signal });
    return response.status === 204 ? undefined : ((await response.json()) as ChatChanges);
  }

  #merge(changes: ChatChanges): void {
    const { isReset, goneTurnIds } = changes;
    const kept = this.#stored.filter(
      ({ metadata: { isQueued, turnId = "" } }) => !isReset && !isQueued && !goneTurnIds.includes(turnId),
    );
    const byId = new Map(kept.map((message) => [message.id, message]));
    for (const message of this.#withFileUrls(changes.messages)) byId.set(message.id, message);
    this.#stored = [...byId.values()];
    this.#latest = changes;
  }

  async #show(signal: AbortSignal): Promise<void> {
    const transport = this.#transport;
    const { cursor, lastTurn } = this.#latest as ChatChanges;
    transport.see(lastTurn?.id);
    transport.seenTurnId = this.#stored.findLast(({ metadata }) => metadata.isQueued)?.id ?? lastTurn?.id;
    transport.isOccupied = lastTurn?.state === "running" || lastTurn?.state === "waiting";
    transport.answers.forgetSent();
    const { failure, undone } = transport;
    // A message that the server did not take stays in view, beside the error that says why.
    const unsent = (undone?.messages ?? []).filter(
      ({ id, role }) => role === "user" && !undone?.messageId && !this.#stored.some((each) => each.id === id),
    );
    this.chat.messages = [...this.#stored, ...unsent];
    this.#hasDiverged = false;

    if (failure && !undone && lastTurn?.state !== "failed") {
      transport.failure = undefined;
      this.chat.clearError();
    }
    // Only a stream can give the chat its `error`, or call its `onToolCall`.
    const reply = this.#stored.find(({ id }) => id === `${lastTurn?.id}:reply`);
    const hasNewCall = reply?.parts.some(
      (part) => "toolCallId" in part && !part.providerExecuted && !transport.clientCalls.has(part.toolCallId),
    );
    if (!(lastTurn?.state === "running" || (lastTurn?.state === "failed" && !failure) || hasNewCall)) return;
    if (this.#resumedAt === cursor) await pause(RETRY_MS, signal);
    this.#resumedAt = cursor;
    if (!signal.aborted) await this.chat.resumeStream();
  }

  /** The server does not know its own address behind a proxy, or for a page of another origin. */
  #withFileUrls(messages: ChatMessage[]): ChatMessage[] {
    const chatUrl = this.#options.api + this.#path;
    for (const part of messages.flatMap(({ parts }) => parts)) {
      if (part.type === "file") part.url = chatUrl + part.url.slice(part.url.lastIndexOf("/files/"));
    }
    return messages;
  }
}
