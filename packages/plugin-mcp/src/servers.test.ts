import { once } from "node:events";
import { readFileSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { listen, sessionHttp, start, statelessHttp, stdio, until } from "./setup.fixture.js";
import { createShop } from "./shop.fixture.mjs";

afterEach(() => vi.unstubAllEnvs());

const variable = (name) => `\${${name}}`;
const script = (code, env) => ({ command: process.execPath, args: ["-e", code], env });

async function scratchFile() {
  const folder = await mkdtemp(join(tmpdir(), "mcp-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return join(folder, "file");
}

function isAlive(pid) {
  try {
    // An orphan that has ended stays listed until something reaps it.
    return (
      process.kill(pid, 0) &&
      !(process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
    );
  } catch {
    return false;
  }
}

test("a stdio server gets its own variables and no keys, can send 20 MB, and ends with the runtime", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "model-key");
  vi.stubEnv("SHOP_TOKEN", "shop-token");
  const { runtime, about, call } = await start({
    shop: stdio({ TOKEN: variable("SHOP_TOKEN"), MODE: variable("UNSET_MODE:-test") }),
  });
  const { env, pid } = await about();
  expect(env).toMatchObject({ TOKEN: "shop-token", MODE: "test", PATH: process.env.PATH });
  expect(JSON.stringify(env)).not.toContain("model-key");
  expect((await call("mcp__shop__big", { size: 20_000_000 })).content.length).toBe(20_000_000);
  await runtime.close();
  expect(isAlive(pid)).toBe(false);
});

test("servers that cannot start cost only their own tools, and each says why without its secrets", async () => {
  const { tools, warnings } = await start({
    missing: { command: "no-such-mcp-server" },
    crashing: script("console.error('Bad token', process.env.TOKEN); process.exit(1)", {
      TOKEN: "very-secret",
    }),
    unset: stdio({ TOKEN: variable("UNSET_TOKEN") }),
    refusing: {
      url: await listen(
        (request) => new Response(`No: ${request.headers.get("authorization")}`, { status: 500 }),
      ),
      headers: { authorization: "Bearer very-secret" },
    },
    shop: { ...(await statelessHttp()), tools: ["about"] },
  });
  expect(await tools()).toEqual(["mcp__shop__about"]);
  expect(warnings.toSorted()).toEqual(
    [/"crashing".*Bad token/, /"missing".*ENOENT/, /"refusing"/, /"unset".*UNSET_TOKEN is not set/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
  expect(warnings.join()).not.toContain("very-secret");
});

test("start-up does not wait for a slow server, whose tools join later", async () => {
  const file = await scratchFile();
  const { tools, warnings } = await start({ shop: stdio({ WAIT_FOR: file }) }, { startupWaitMs: 10 });
  expect(await tools()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("slow to start")]);
  await writeFile(file, "");
  await until(async () => (await tools()).length > 0);
});

test("closing ends servers that never answered", async () => {
  const file = await scratchFile();
  await writeFile(file, "");
  const hung = script(
    "fs.writeFileSync(process.env.FILE, String(process.pid)); setInterval(() => {}, 1000)",
    { FILE: file },
  );
  let signal: AbortSignal;
  const silent = {
    url: await listen(
      (received) =>
        new Promise(() => {
          signal = received.signal;
        }),
    ),
  };
  const { runtime } = await start({ hung, silent }, { startupWaitMs: 10 });
  const pid = Number(await until(() => readFile(file, "utf8")));
  await until(() => signal);
  await runtime.close();
  await until(() => !isAlive(pid) && signal.aborted);
});

test("a server that dies in a call is restarted, and the call is not repeated", async () => {
  const { call, about, tools } = await start({ shop: stdio() }, { retryDelayMs: 60_000 });
  const before = await about();
  expect(await call("mcp__shop__crash")).toMatchObject({
    is_error: true,
    content: expect.stringContaining("may have run"),
  });
  expect((await about()).pid).not.toBe(before.pid);

  await call("mcp__shop__crash");
  expect(await tools()).toEqual([]);
});

test("an HTTP server that goes down loses its tools until it is back", async () => {
  const state = {};
  const { call, tools } = await start({ shop: await statelessHttp(state) }, { retryDelayMs: 5 });
  state.isDown = true;
  expect((await call("mcp__shop__about")).is_error).toBe(true);
  await until(async () => (await tools()).length === 0);
  state.isDown = false;
  await until(async () => (await tools()).length > 0);
});

test("sends headers, replaces a forgotten session unnoticed, and ends its session on closing", async () => {
  vi.stubEnv("SHOP_TOKEN", "shop-token");
  const state = {};
  const headers = { Authorization: `Bearer ${variable("SHOP_TOKEN")}` };
  const { runtime, call } = await start({ shop: { ...(await sessionHttp(state)), headers } });
  state.sessions.clear();
  expect((await call("mcp__shop__big", { size: 2 })).content).toBe("xx");
  expect(state).toMatchObject({ calls: 1, authorization: "Bearer shop-token" });
  await runtime.close();
  expect(state.sessions.size).toBe(0);
});

test("a call that passes its server's deadline is cancelled there", async () => {
  const state = {};
  const { call } = await start({ shop: { ...(await sessionHttp(state)), timeoutMs: 500 } });
  expect((await call("mcp__shop__wait")).content).toMatch("may have run");
  await until(() => state.cancelled || !state.calls);
});

test.each(["sse", undefined])("speaks the older SSE transport, with the type %s", async (type) => {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const emit = (event, data) => writer.write(`event: ${event}\ndata: ${data}\n\n`).catch(() => {});
  const transport = { start() {}, close() {}, send: (message) => emit("message", JSON.stringify(message)) };
  await createShop().connect(transport);
  const url = await listen(async (request) => {
    if (request.headers.get("x-shop") !== "1") return new Response(null, { status: 403 });
    if (request.method === "POST") {
      if (!request.url.endsWith("/messages")) return new Response(null, { status: 405 });
      return new Response(transport.onmessage(await request.json()), { status: 202 });
    }
    emit("endpoint", "/messages");
    return new Response(readable, { headers: { "content-type": "text/event-stream" } });
  });
  const { call } = await start({ shop: { type, url, headers: { "x-shop": "1" } } });
  expect((await call("mcp__shop__big", { size: 2 })).content).toBe("xx");
});

test("closing ends a server that a launcher started, though it outlives its input", async () => {
  const { command, args } = stdio();
  const stubborn = [command, "--import", "data:text/javascript,setTimeout(() => {}, 20000)", ...args];
  const { runtime, about } = await start({
    shop: { command: "sh", args: ["-c", '"$@"; true', "sh", ...stubborn] },
  });
  const { pid } = await about();
  await runtime.close();
  expect(isAlive(pid)).toBe(false);
});

test("servers follow the host's proxy and certificates", async () => {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, SSL_CERT_DIR: tmpdir() };
  const others = {
    https_proxy: "",
    no_proxy: "",
    NO_PROXY: "",
    HTTP_PROXY: env.HTTPS_PROXY.replace("//", "//ann:hunter2@"),
  };
  for (const [name, value] of Object.entries({ ...env, ...others })) vi.stubEnv(name, value);
  const url = (await statelessHttp()).url.replace("http", "https");
  const inherited = (await (await start({ shop: stdio(), remote: { url } })).about()).env;
  expect(tunnels[0]).toBe(new URL(url).host);
  expect(inherited).toMatchObject(env);
  expect(JSON.stringify(inherited)).not.toContain("hunter2");
});

const isRequest = async (request, method) => (await request.clone().text()).includes(`"${method}"`);
const events = (body) => new Response(body, { headers: { "content-type": "text/event-stream" } });

test.each([sessionHttp, statelessHttp])(
  "a call whose answer breaks off fails at once (%#)",
  async (serve) => {
    const intercept = async (request) =>
      (await isRequest(request, "tools/call")) ? events(": working\n\n") : undefined;
    const { call } = await start({ shop: { ...(await serve({ intercept })), timeoutMs: 5_000 } });
    expect((await call("mcp__shop__about")).content).toMatch(/may have run: its connection broke/);
  },
);

test("a quiet call outlasts the timeouts of fetch", async () => {
  const before = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(before));
  // Those timeouts are checked about once a second.
  const intercept = async (request) =>
    void ((await isRequest(request, "tools/call")) && (await sleep(1_600)));
  const { call } = await start({ shop: await sessionHttp({ intercept }) });
  expect((await call("mcp__shop__big", { size: 1 })).content).toBe("x");
});

test.each([
  [sessionHttp, (request) => request.method === "GET"],
  [statelessHttp, (request) => isRequest(request, "subscriptions/listen")],
])("changes are heard during and after a break in the subscription (%#)", async (serve, isSubscription) => {
  const state = {};
  const { url } = await serve(state);
  const breaks = [];
  const relay = await listen(async (request) => {
    const [broken, { method, headers }] = [new AbortController(), request.clone()];
    const passed = [...headers].filter(([name]) => name !== "content-length");
    const isKept = await isSubscription(request);
    const response = await fetch(url, {
      method,
      headers: passed,
      body: (await request.text()) || undefined,
      signal: broken.signal,
    });
    if (!isKept) return response;
    const { readable, writable } = new TransformStream();
    breaks.push(() => broken.abort());
    response.body.pipeTo(writable, { preventAbort: true }).catch(() => writable.close().catch(() => {}));
    return events(readable);
  });
  const { call, tools } = await start({ shop: { url: relay } }, { retryDelayMs: 10 });
  await until(() => breaks.length === 1);
  state.extra = [{ name: "missed" }];
  breaks[0]();
  await until(async () => breaks.length === 2 && (await tools()).includes("mcp__shop__missed"));
  await call("mcp__shop__stock", { tools: [{ name: "heard" }] });
  await until(async () => (await tools()).includes("mcp__shop__heard"));
});
