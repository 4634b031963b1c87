import type { AgentLoopExitReason, RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type ErrorCode, type Turn } from "../public.js";
import { errorForEndUser, eventForEndUser, type Visibility } from "./end-user.js";
import { type Continuation, MessageWriter } from "./message-writer.js";
import { replyId } from "./parts.js";
import type { FinishReason, UIMessageChunk, UIMessageChunk7 } from "./protocol.js";

/** A turn, with what the client has of it if a chat request answered its waiting calls. */
export interface ChatTurn extends Turn {
  readonly continuation?: Continuation;
}

/** The turn, with other events in front of its own. */
export function afterEvents(earlier: readonly (Turn | RuntimeEvent[])[], turn: Turn): Turn {
  return {
    accepted: turn.accepted,
    result: turn.result,
    async *[Symbol.asyncIterator]() {
      for (const events of [...earlier, turn]) yield* events;
    },
  };
}

export interface UIStreamOptions {
  /** The major version of `ai` in the browser. With 7, text that was not kept is removed. 6 suits both. */
  aiVersion?: 6 | 7;
  show?: Visibility;
  /** Hears why the turn failed or could not begin. Text that it returns is what the user reads. */
  onError?: (error: AgentError) => string | void;
}

const FINISH_REASONS: Partial<Record<AgentLoopExitReason, FinishReason>> = {
  no_tool_calls: "stop",
  yield_to_user: "stop",
  max_tokens_reached: "length",
  awaiting_approval: "tool-calls",
  suspended: "tool-calls",
  refused: "content-filter",
};

/** These end the stream and not the turn, which another process continues. The message stays `isRunning`. */
const INTERRUPTIONS: ErrorCode[] = ["runtime_closed", "lease_lost", "store_failed"];

/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 15_000;

/** The turn as AI SDK UI message chunks. Cancelling the stream leaves the turn running. */
export function toUIMessageStream(
  turn: ChatTurn | Promise<ChatTurn>,
  options?: UIStreamOptions & { aiVersion?: 6 },
): ReadableStream<UIMessageChunk>;
export function toUIMessageStream(
  turn: ChatTurn | Promise<ChatTurn>,
  options: UIStreamOptions,
): ReadableStream<UIMessageChunk7>;
export function toUIMessageStream(
  turn: ChatTurn | Promise<ChatTurn>,
  options: UIStreamOptions = {},
): ReadableStream<UIMessageChunk7> {
  return toStream(toChunks(turn, options));
}

/** The same stream, as the response that `useChat` expects. */
export function toUIMessageStreamResponse(
  turn: ChatTurn | Promise<ChatTurn>,
  options: UIStreamOptions = {},
): Response {
  return new Response(toStream(toFrames(toChunks(turn, options)), Buffer.from(":\n\n")), {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
      "x-vercel-ai-ui-message-stream": "v1",
    },
  });
}

async function* toChunks(
  pending: ChatTurn | Promise<ChatTurn>,
  { aiVersion, show, onError }: UIStreamOptions,
): AsyncGenerator<UIMessageChunk7> {
  let isRunning = false;
  try {
    const turn = await pending;
    const { conversationId, turnId } = await turn.accepted;
    const writer = new MessageWriter(aiVersion === 7, turn.continuation);
    isRunning = true;
    const messageMetadata = { conversationId, turnId, isRunning };
    yield { type: "start", messageId: replyId(turnId), messageMetadata };
    yield* turn.continuation?.opening ?? [];
    for await (const event of turn) {
      const shown = event.turnId === turnId && eventForEndUser(event, show);
      if (shown) for (const chunk of writer.write(shown)) yield chunk;
    }

    const result = await turn.result;
    const { exitReason, error } = result;
    if (error && INTERRUPTIONS.includes(error.code)) throw error;
    yield* writer.end(result);
    if (!error && exitReason.startsWith("aborted_")) yield { type: "abort" };
    const finishReason = error ? "error" : (FINISH_REASONS[exitReason] ?? "other");
    isRunning = false;
    yield { type: "finish", finishReason, messageMetadata: { exitReason, isRunning } };
    if (error) throw error;
  } catch (thrown) {
    const error = AgentError.is(thrown)
      ? thrown
      : new AgentError("internal", String(thrown), { cause: thrown });
    if (isRunning && !INTERRUPTIONS.includes(error.code))
      yield { type: "message-metadata", messageMetadata: { isRunning: false } };
    yield { type: "error", errorText: onError?.(error) ?? errorForEndUser(error, show).message };
  }
}

async function* toFrames(chunks: AsyncIterable<UIMessageChunk7>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`);
  yield Buffer.from("data: [DONE]\n\n");
}

/** Unlike with `ReadableStream.from`, reading starts at once, and cancelling does not wait for the next item. */
function toStream<Item>(items: AsyncGenerator<Item>, heartbeat?: Item): ReadableStream<Item> {
  return new ReadableStream({
    async pull(controller) {
      const beat = (): void => void (controller.desiredSize === 1 && controller.enqueue(heartbeat as Item));
      const timer = heartbeat && setInterval(beat, HEARTBEAT_MS);
      const { done, value } = await items.next().finally(() => clearInterval(timer as NodeJS.Timeout));
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void items.return(undefined),
  });
}
