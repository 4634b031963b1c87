import type { UIMessageChunk7 } from "@vellumai/runtime";
import { Answers, type ClientMessage } from "./answers.js";
import {
  type ChatApiOptions,
  type ChunkReader,
  isRefusal,
  pause,
  RefusedError,
  readChunks,
  request,
} from "./api.js";

export interface SendRequest {
  trigger: string;
  messageId?: string;
  messages: ClientMessage[];
  abortSignal?: AbortSignal;
  headers?: RequestInit["headers"];
}

interface Body {
  trigger: string;
  messageId?: string;
  messages: [ClientMessage];
  lastMessageId?: string;
}

interface Opened {
  first?: UIMessageChunk7 | undefined;
  reader: ChunkReader;
  /** The request, if it replaces a turn. */
  edit?: Body;
}

export const RETRY_MS = 1000;
const MAX_ATTEMPTS = 60;

/**
 * The AI SDK's `ChatTransport`. It posts only what is new, and a broken connection merely ends a stream, since
 * the turn goes on and the page will catch up. Its streams are of `never`, to suit every version's chunk type.
 */
export class Transport {
  readonly resumeStreamIsReplay = true;
  /** The last turn that the page has seen begin. */
  lastTurnId: string | undefined;
  /** The last that it has shown, which may be queued. The server erases nothing after it. */
  seenTurnId: string | undefined;
  /** Whether a new message would have to wait for that turn. */
  isOccupied = false;
  /** Set if the last request ended in an error. It has `body` if the server may have kept nothing of it. */
  failure: { body?: Body; turnId?: string } | undefined;
  /** Requests whose streams have not ended. */
  open = 0;
  /** Ends the streams that `reconnectToStream` opens. */
  signal: AbortSignal | undefined;
  /** The calls of the last turn that the page has been told to run. */
  readonly clientCalls = new Set<string | undefined>();
  readonly answers = new Answers();

  constructor(
    private readonly options: ChatApiOptions,
    private readonly onRequest: () => void,
    private readonly onUnreachable: () => void,
  ) {}

  /** The last request, if it was refused, or was an edit that got no reply and so was undone. */
  get undone(): Body | undefined {
    const { body, turnId } = this.failure ?? {};
    return turnId === undefined || turnId !== this.lastTurnId ? body : undefined;
  }

  sendMessages(sent: SendRequest): Promise<ReadableStream<never>> {
    // "Try again" then repeats that request. It must not regenerate the reply before it.
    const isRetry = sent.trigger === "regenerate-message" && !sent.messageId && this.failure !== undefined;
    const repeated = isRetry && this.undone;
    const body = repeated || this.#toBody(sent);
    // A retry claims to have seen nothing, so it cannot erase a turn that another tab has finished meanwhile.
    const mayErase = !isRetry || repeated || body.messages[0].role !== "user";
    body.lastMessageId = mayErase ? `${this.seenTurnId}:reply` : undefined;
    const isAnswer = body.trigger === "submit-message" && body.messages[0].role !== "user";
    const isNew = body.trigger === "submit-message" && !isAnswer && !body.messageId;
    return this.#stream(async () => {
      const opened = await this.#post(body, sent, isNew || isAnswer).catch((error) => {
        // Another tab has given that call's output.
        if (isAnswer && isRefusal(error) && error.status === 409)
          return { reader: readChunks(new Response()) };
        this.failure = { body };
        throw error;
      });
      // If the page has other things to show first, it comes to this reply by following.
      const isLate = body.messageId !== sent.messages.at(-1)?.id;
      if (isNew ? this.isOccupied : isAnswer && (repeated || isLate)) opened.reader.cancel();
      else return { ...opened, edit: isNew || isAnswer ? undefined : body };
      return { reader: opened.reader };
    });
  }

  reconnectToStream({ abortSignal }: { abortSignal?: AbortSignal }): Promise<ReadableStream<never>> {
    const query = this.lastTurnId ? `?${new URLSearchParams({ turnId: this.lastTurnId })}` : "";
    const path = `/${encodeURIComponent(this.options.id)}/stream${query}`;
    const signal = AbortSignal.any([abortSignal ?? [], this.signal ?? []].flat());
    return this.#stream(async () => ({
      reader: readChunks(await request(this.options, path, { signal }).catch(() => new Response())),
    }));
  }

  /** Notes that this turn is now the last. */
  see(turnId: string | undefined): void {
    if (turnId === this.lastTurnId) return;
    this.lastTurnId = turnId;
    this.seenTurnId = turnId;
    this.clientCalls.clear();
  }

  #toBody({ trigger, messageId, messages }: SendRequest): Body {
    const isSubmit = trigger === "submit-message";
    const named = isSubmit && messages.find(({ id }) => id === messageId);
    // An output can come late, and the SDK then names the last message, which may even be the user's.
    const answered = named && messages.find((each) => this.answers.unsentIn(each).length > 0);
    // Nothing is left if `regenerate` dropped the reply to a notice that began the chat.
    const message = answered || named || messages.at(-1) || { id: ":reply", role: "assistant", parts: [] };
    if (message.role === "user") return { trigger, messageId, messages: [message] };
    return { trigger, messageId: isSubmit ? message.id : messageId, messages: [this.answers.take(message)] };
  }

  /** Resolves once the server has accepted it. A request that replaces a turn is never repeated unasked. */
  async #post(
    body: Body,
    { abortSignal: signal, headers }: SendRequest,
    canRepeat: boolean,
  ): Promise<Opened> {
    const json = JSON.stringify({ ...body, id: this.options.id });
    for (let attempt = 1; ; attempt++) {
      try {
        const reader = readChunks(
          await request(this.options, "", { method: "POST", body: json, signal, headers }),
        );
        const first = await reader.next();
        if (first?.type === "start") return { first, reader };
        reader.cancel();
        throw first?.type === "error" ? new RefusedError(400, first.errorText) : new Error("No answer came.");
      } catch (cause) {
        if (isRefusal(cause) || signal?.aborted) throw cause;
        this.onUnreachable();
        if (!canRepeat || attempt === MAX_ATTEMPTS)
          throw new Error("The server cannot be reached.", { cause });
        await pause(Math.min(25 * 2 ** attempt, RETRY_MS), signal);
      }
    }
  }

  async #stream(begin: () => Promise<Opened>): Promise<ReadableStream<never>> {
    this.failure = undefined;
    this.open++;
    this.onRequest();
    let { first, reader, edit } = await begin().catch((error) => {
      this.open--;
      throw error;
    });
    let isOpen = true;
    const end = (): void => {
      if (isOpen) this.open--;
      isOpen = false;
      reader.cancel();
    };
    let isRunning = false;
    const pull = async (controller: ReadableStreamDefaultController): Promise<void> => {
      let chunk = first ?? (await reader.next().catch(() => undefined));
      first = undefined;
      if (!isOpen) return;
      if (chunk?.type === "start") this.see(chunk.messageMetadata.turnId);
      if (chunk?.type === "tool-input-available" && !chunk.providerExecuted)
        this.clientCalls.add(chunk.toolCallId);
      if (chunk && "messageMetadata" in chunk) isRunning = chunk.messageMetadata.isRunning === true;
      // The server stopped, and another will go on with the turn.
      if (chunk?.type === "error" && isRunning) chunk = undefined;
      // A refused edit is not stored, so its refusal would vanish with it.
      if (edit && chunk?.type === "text-delta" && chunk.id === "refusal")
        chunk = { type: "error", errorText: chunk.delta };
      if (chunk?.type === "error") this.failure = { body: edit, turnId: this.lastTurnId };
      if (chunk) controller.enqueue(chunk);
      if (chunk && chunk.type !== "error") return;
      end();
      controller.close();
    };
    return new ReadableStream({ pull, cancel: end }) as ReadableStream<never>;
  }
}
