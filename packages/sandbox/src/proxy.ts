import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import { pipeline } from "node:stream";
import type { SandboxRequest } from "@vellumai/plugin-api";
import { addressesOf, Denied, portOf, unbracketed } from "./hosts.js";

const MAX_CONNECTIONS = 256;

/** Serves an HTTP proxy to the granted hosts on a Unix socket, until the returned function is called. */
export async function serveProxy(path: string, { net = [], onDenied }: SandboxRequest): Promise<() => void> {
  const sockets = new Set<Socket>();
  const track = (socket: Socket): Socket => {
    sockets.add(socket.unref().on("error", () => {}));
    return socket.on("close", () => sockets.delete(socket));
  };

  /** Connects to the very addresses that were checked. If it cannot, it tells the client why. */
  async function dial(target: string, { socket: client }: IncomingMessage): Promise<Socket | undefined> {
    try {
      const url = new URL(target);
      const addresses = await addressesOf(url, net);
      const far = connect({
        host: unbracketed(url.hostname),
        port: Number(portOf(url)),
        allowHalfOpen: true,
        autoSelectFamily: true,
        lookup: (_host, _options, done) => done(null, addresses),
      });
      await once(track(far), "connect");
      return far;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      const reason = (message || String(code)).replace(/[^ -~]/g, "?");
      if (error instanceof Denied) onDenied?.(reason);
      const status = error instanceof Denied ? 403 : 502;
      client.end(`HTTP/1.1 ${status} ${reason}\r\nConnection: close\r\n\r\n${reason}\n`);
      return undefined;
    }
  }

  const server = createServer({ requestTimeout: 0 }, async (incoming, outgoing) => {
    const far = await dial(incoming.url ?? "", incoming);
    if (!far) return;
    outgoing.on("close", () => far.destroy());
    try {
      const { host, pathname, search } = new URL(incoming.url ?? "");
      const options = {
        method: incoming.method,
        path: pathname + search,
        headers: { ...incoming.headers, host },
      };
      const forwarded = incoming.pipe(request({ ...options, createConnection: () => far }));
      const [answer] = (await once(
        forwarded.on("error", () => {}),
        "response",
      )) as [IncomingMessage];
      pipeline(answer, outgoing.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
    } catch {
      outgoing.destroy();
    }
  });
  server.on("connection", track).on("connect", async (incoming, client, head) => {
    const far = await dial(`http://${incoming.url}`, incoming);
    if (!far) return;
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    far.write(head);
    pipeline(client, far, client, () => far.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(path).unref(), "listening");
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
