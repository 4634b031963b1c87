import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SandboxRequest } from "@vellumai/plugin-api";
import { serveProxy } from "./proxy.js";

const INSIDE = "/run/sandbox";
/** Nothing else listens in a new network namespace. */
const PORT = 3128;
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/**
 * Node ignores the proxy variables, so this sends each of its connections through the proxy. It enforces nothing:
 * there is no other way out. It is source text, not a file, so that it survives any bundler.
 */
const NODE_PRELOAD = `
const [fs, net] = [require("node:fs"), require("node:net")];
const { connect } = net.Socket.prototype;
const isOwn = (port) => ["tcp", "tcp6"].some((table) => fs.existsSync("/proc/net/" + table) &&
  RegExp(":0*" + port.toString(16) + " 0+:0000 0A", "i").test(fs.readFileSync("/proc/net/" + table)));
net.Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat();
  const options = typeof first === "object" ? first : { port: first, host: typeof second === "string" && second };
  const [host, port] = [options.host || "localhost", Number(options.port)];
  const isLocal = ${JSON.stringify(LOOPBACK)}.includes(host) && (process.env.NO_PROXY || isOwn(port));
  if (options.path || !port || isLocal) return connect.apply(this, given);
  this.connecting = true;
  const path = (net.isIPv6(host) ? "[" + host + "]" : host) + ":" + port;
  const asking = require("node:http").request({ socketPath: "${INSIDE}/proxy", method: "CONNECT", path });
  asking.on("error", (error) => this.destroy(error)).end();
  asking.on("connect", ({ statusCode, statusMessage }, far, head) => {
    far.on("error", () => {}).unref();
    if (statusCode !== 200 || this.destroyed) return far.destroy(), this.destroy(new Error(statusMessage));
    const relay = net.createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
      relay.close();
      far.allowHalfOpen = true;
      near.unref().write(head);
      require("node:stream").pipeline(near, far, near, () => {});
    });
    const listener = given.flat().find((one) => typeof one === "function");
    relay.listen(0, "127.0.0.1", () => connect.call(this, relay.address().port, "127.0.0.1", listener)).unref();
  });
  return this;
};`;

/** The one way out of a sandbox that was granted hosts. */
export interface Network {
  /** Arguments for bubblewrap. */
  readonly mounts: readonly string[];
  /** Shell commands that run inside, before the program. */
  readonly setUp: string;
  readonly env: Readonly<Record<string, string>>;
  readonly close: () => void;
}

const open = new Set<() => void>();
process.on("exit", () => {
  for (const close of open) close();
});

export async function openNetwork(request: SandboxRequest, socat: string): Promise<Network> {
  const dir = mkdtempSync(join(tmpdir(), "vellum-sandbox-"));
  writeFileSync(join(dir, "preload.cjs"), NODE_PRELOAD);
  const stop = await serveProxy(join(dir, "proxy"), request);
  const close = (): void => {
    stop();
    rmSync(dir, { recursive: true, force: true });
    open.delete(close);
  };
  open.add(close);

  // Loopback is the sandbox's own, unless a port of the host's was granted.
  const direct = request.net?.some((host) => /^(localhost|127\.|\[::1\])/i.test(host)) ? "" : LOOPBACK.join();
  const url = `http://127.0.0.1:${PORT}`;
  const proxies = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct };
  return {
    mounts: ["--ro-bind", dir, INSIDE],
    setUp: `${socat} -t 600 TCP-LISTEN:${PORT},bind=127.0.0.1,fork,backlog=128 UNIX-CONNECT:${INSIDE}/proxy >/dev/null 2>&1 &
      until grep -qi ':0*${PORT.toString(16)} ' /proc/net/tcp; do kill -0 $! || exit 126; done`,
    env: {
      ...proxies,
      ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
      NODE_OPTIONS: `--require ${INSIDE}/preload.cjs ${request.env.NODE_OPTIONS ?? ""}`,
    },
    close,
  };
}
