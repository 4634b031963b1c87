import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type ConversationInfo, eventForEndUser } from "@vellumai/runtime";
import type { Context } from "hono";
import type { Access, Env } from "../api/access.js";
import { toCursor } from "./cursor.js";
import type { Range, Subscription } from "./follow.js";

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

/** Where a stream's bytes come from. `cancel` also ends a read that is under way. */
interface Source {
  read(): Promise<{ value?: Uint8Array }>;
  cancel(): Promise<void>;
}

/**
 * The body of every event stream, which ends once the caller may no longer read it. It is the only web stream
 * between a source and the socket, since each costs every word dearly.
 */
export function eventStream(access: Access, source: Source): ReadableStream<Uint8Array> {
  // Begun by the first read, since nothing reads or cancels the body of a HEAD request.
  let timer: NodeJS.Timeout | undefined;
  let isEnded = false;

  function end(): Promise<void> {
    isEnded = true;
    clearInterval(timer);
    return source.cancel().catch(() => {});
  }
  const check = async (): Promise<unknown> => (await access.isStillAllowed()) || end();

  return new ReadableStream(
    {
      async pull(controller) {
        timer ??= setInterval(check, access.settings.limits.reauthenticateMs).unref();
        let value: Uint8Array | undefined;
        try {
          ({ value } = await source.read());
        } finally {
          if (!value) clearInterval(timer);
        }
        if (value && !isEnded) controller.enqueue(value);
        else controller.close();
      },
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}

/** Answers with that range of a subscription, as server-sent events. */
export function sendEvents(c: Context<Env>, subscription: Subscription, range: Range): Response {
  const { caller, settings } = c.var.access;
  const writes = (async function* (): AsyncGenerator<Uint8Array, undefined> {
    let wroteAt = Number.NEGATIVE_INFINITY;
    try {
      for await (const batch of subscription.batches(range)) {
        const shown = caller.isOperator
          ? batch
          : batch.flatMap((event) => eventForEndUser(event, settings.show) ?? []);
        if (shown.length === 0 && performance.now() - wroteAt < HEARTBEAT_MS) continue;
        for (const text of toWrites(range.conversation, shown)) yield encoder.encode(text);
        wroteAt = performance.now();
      }
    } catch (error) {
      if (!AgentError.is(error, "runtime_closed")) settings.onError(error);
    }
  })();
  async function cancel(): Promise<void> {
    subscription.leave();
    await writes.return(undefined);
  }
  c.req.raw.signal.addEventListener("abort", cancel);
  return c.body(eventStream(c.var.access, { read: () => writes.next(), cancel }), 200, HEADERS);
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
