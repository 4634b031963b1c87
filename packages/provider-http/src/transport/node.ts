import type http from "node:http";
import { StringDecoder } from "node:string_decoder";
import { getProxyForUrl } from "proxy-from-env";
import { Refusal } from "../protocol.js";
import { areManyReplies, countReply, pauseReading } from "./paced-reads.js";
import type { HttpHead, HttpRequest, Sink, Transport } from "./transport.js";

/** `timeout` closes only idle connections, and sooner if the server asks. They never keep the process alive. */
const POOL = { keepAlive: true, timeout: 60_000 };
/** How long a server may take to end a response that has said all that it has to. */
const LINGER_MS = 1_000;

type Client = Pick<typeof http, "request">;

/** Node's own client, which takes a fraction of the CPU that `fetch` and its web streams do. */
export async function nodeTransport(base: URL): Promise<Transport> {
  const isSecure = base.protocol === "https:";
  // `import` would read every export of node:http, and so load Node's WebSocket client, which takes 35 ms.
  const client = isSecure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const proxy = isSecure && getProxyForUrl(base.href);
  const agent = proxy
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, POOL)
    : new client.Agent(POOL);
  return (request, onHead) => send(client, agent, request, onHead);
}

function send(
  client: Client,
  agent: http.Agent,
  request: HttpRequest,
  onHead: (head: HttpHead) => Sink,
): Promise<void> {
  const { url, headers, body, signal } = request;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const outgoing = client.request(url, { method: body ? "POST" : "GET", headers, agent });
    const abort = (): void => fail(signal.reason);
    let isAnswered = false;

    function settle(next?: Promise<void>): void {
      signal.removeEventListener("abort", abort);
      resolve(next);
    }
    function fail(error: unknown): void {
      signal.removeEventListener("abort", abort);
      outgoing.destroy();
      reject(error);
    }

    signal.addEventListener("abort", abort);
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      // The server closed an idle connection just as we took it up again.
      const wasStale =
        outgoing.reusedSocket &&
        !isAnswered &&
        !signal.aborted &&
        /^(ECONNRESET|EPIPE)$/.test(error.code ?? "");
      if (wasStale) settle(send(client, agent, request, onHead));
      else fail(error);
    });
    outgoing.on("proxyConnect", ({ statusCode: status }: { statusCode: number }) => {
      if (status === 200) return;
      const { host } = new URL(getProxyForUrl(url.href));
      fail(new Refusal({ status, body: `The proxy at ${host} would not connect to ${url.host}.` }));
    });
    outgoing.on("response", (response) => {
      isAnswered = true;
      const sink = onHead({
        status: response.statusCode ?? 0,
        headers: () => response.headers as Record<string, string>,
        allowWait() {
          if (areManyReplies() && !response.complete) pauseReading(response.socket);
        },
      });
      const decoder = new StringDecoder();
      let isDue = false;
      response.on("error", fail).on("end", settle).on("close", countReply()).on("readable", hear);

      /** TLS hands over each record apart, so the words that have waited are gathered first. */
      function hear(): void {
        if (isDue) return;
        isDue = true;
        if (areManyReplies()) setImmediate(take);
        else take();
      }

      function take(): void {
        isDue = false;
        try {
          // Unlike `data`, this gives all that has been read, in one piece.
          const bytes = response.read();
          if (!bytes || !sink(decoder.write(bytes))) return;
        } catch (thrown) {
          response.off("readable", hear);
          fail(thrown);
          return;
        }
        // Reading on to the end frees the connection for the next request.
        response.off("readable", hear).resume();
        setImmediate(() => {
          if (!response.complete) setTimeout(() => outgoing.destroy(), LINGER_MS).unref();
          settle();
        });
      }
    });
    if (body)
      outgoing.setHeader(
        "content-length",
        body.reduce((sum, { length }) => sum + length, 0),
      );
    for (const piece of body ?? []) outgoing.write(piece);
    outgoing.end();
  });
}
