import type { ProviderOptions, ProviderReply } from "@vellumai/runtime";
import { createParser } from "eventsource-parser";
import { Refusal, type ReplyReader } from "../protocol.js";
import { JoinedDeltas } from "./joined-deltas.js";
import type { HttpHead, HttpRequest, Transport } from "./transport.js";

const MAX_ERROR_CHARS = 64 * 1024;
/** Room for a generated image or two, far above any reply in words. */
const MAX_STREAM_CHARS = 256 * 1024 * 1024;

const OBJECT = /^\s*\{/;

/** Sends a request and reads its server-sent events into a reply. */
export async function streamReply(
  transport: Transport,
  request: HttpRequest,
  read: (onEvent: ProviderOptions["onEvent"]) => ReplyReader,
  onEvent: ProviderOptions["onEvent"],
): Promise<ProviderReply> {
  const deltas = new JoinedDeltas(onEvent);
  const reader = read(deltas.take);
  let head: HttpHead | undefined;
  /** The response's text, while it has shown no event. */
  let plain: string | undefined = "";
  let length = 0;
  let isOver = false;
  let isDone = false;

  const parser = createParser({
    onEvent({ data, event: name }) {
      plain = undefined;
      if (isOver || data === "") return;
      if (data.startsWith("[DONE]")) {
        isOver = isDone = true;
        return;
      }
      if (name === "error") throw new Refusal({ body: data });
      // Proxies keep a stream alive with events of their own, which are no JSON objects.
      if (!OBJECT.test(data)) return;
      const event = reader.parse(data) as { type?: string; error?: unknown };
      if (event.error || event.type === "error") throw new Refusal({ body: event });
      isOver = reader.take(event);
    },
    onError({ field, value }) {
      // Older builds of llama.cpp report a failure in a field of their own.
      if (field === "error") throw new Refusal({ body: value });
    },
  });

  function take(piece: string): boolean {
    const text = length === 0 ? piece.replace(/^\ufeff/, "") : piece;
    length += piece.length;
    if (length > MAX_STREAM_CHARS) throw new Error("The reply is larger than 256 MB.");
    if (plain !== undefined && plain.length < MAX_ERROR_CHARS) plain += text;
    if (head && head.status >= 300) return length >= MAX_ERROR_CHARS;
    try {
      parser.feed(text);
    } finally {
      // Only text that follows other text may wait, so a reply's first word never does.
      if (deltas.flush() && !isOver) head?.allowWait?.();
    }
    // Pings and comments show nothing, but the stream is alive.
    if (!isDocument(plain)) onEvent({ type: "text_delta", text: "" });
    return isOver;
  }

  let broken: unknown;
  try {
    await transport(request, (given) => {
      head = given;
      return take;
    });
  } catch (thrown) {
    // A connection that is lost after the reply's end, or in an error's body, has already said enough.
    if (!head || thrown instanceof Refusal || thrown instanceof SyntaxError || request.signal.aborted)
      throw thrown;
    broken = thrown;
  }
  const { status, headers } = head as HttpHead;
  if (status >= 300 || isDocument(plain)) throw refusal(status, headers(), plain);
  try {
    // A server may leave out the blank line after its last event.
    if (!broken && !isOver) parser.feed("\n\n");
    return reader.finish(isDone);
  } catch (thrown) {
    throw broken ?? thrown;
  } finally {
    deltas.flush();
  }
}

/** JSON or HTML, where events were due. */
function isDocument(text: string | undefined): boolean {
  return text !== undefined && /^\s*[{[<]/.test(text);
}

function refusal(
  status: number,
  headers: Record<string, string | undefined>,
  body: string | undefined,
): Refusal {
  if (status >= 400) return new Refusal({ status, headers, body });
  if (status < 300 && body?.includes('"error"')) return new Refusal({ headers, body });
  const problem = status >= 300 ? `redirects to ${headers.location}` : "answered with no event stream";
  const error = { type: "invalid_request_error", message: `The server ${problem}. Check the base URL.` };
  return new Refusal({ body: { error } });
}
