import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, isIP, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { AgentError } from "@vellumai/runtime";
import { createServer } from "./create-server.js";
import type { ServerOptions } from "./options.js";

export interface ServeOptions extends ServerOptions {
  /** 0 picks a free one. */
  port: number;
  /** `127.0.0.1` by default. */
  host?: string;
}

export interface RunningServer {
  readonly url: string;
  readonly token: string;
  /** The page's address, with the token in its fragment; null without `inspector`. */
  readonly inspectorUrl: string | null;
  /**
   * Stops listening, and gives requests and the streams of running turns `graceMs` (10 seconds) to end.
   * The runtime stays open.
   */
  close(options?: { graceMs?: number }): Promise<void>;
}

const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

/** Serves the HTTP API on a port of its own. */
export async function serve({ port, host = "127.0.0.1", ...options }: ServeOptions): Promise<RunningServer> {
  const allowedHosts = [...(options.allowedHosts ?? []), ...(isIP(host) ? [] : [host])];
  const app = createServer({ ...options, allowedHosts });
  if (options.inspector) app.get("/", (c) => c.redirect("inspector"));
  app.notFound((c) =>
    c.json({ error: { code: "not_found", message: "See /openapi.json for the routes." } }, 404),
  );

  const server = createHttpServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen({ port, host }), "listening");
  } catch (cause) {
    app.drain();
    const message = `Cannot listen on ${host}, port ${port}: ${(cause as Error).message}`;
    throw new AgentError("invalid_config", message, { cause });
  }

  async function drain(graceMs: number): Promise<void> {
    app.drain();
    // A kept-alive connection that falls idle later would otherwise hold the server open.
    const sweep = setInterval(() => server.closeIdleConnections(), 20);
    const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
    await once(server.close(), "close");
    clearInterval(sweep);
    clearTimeout(deadline);
  }

  const reachable = LOOPBACK_OF[host] ?? host;
  const url = `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`;
  const { token } = app;
  let closed: Promise<void> | undefined;
  return {
    url,
    token,
    inspectorUrl: options.inspector ? `${url}/inspector#${new URLSearchParams({ token })}` : null,
    close: ({ graceMs = 10_000 } = {}) => {
      closed ??= drain(graceMs);
      return closed;
    },
  };
}
