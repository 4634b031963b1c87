import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { serve } from "@hono/node-server";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { onTestFinished, vi } from "vitest";
import mcp from "./index.js";
import { createShop } from "./shop.fixture.mjs";

const SHOP = fileURLToPath(new URL("./shop.fixture.mjs", import.meta.url));

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 20 });
export const stdio = (env = {}) => ({ command: process.execPath, args: [SHOP], env });

export const official = (name, ...args) => ({
  command: process.execPath,
  args: [
    createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  ],
});

export async function listen(handle) {
  const options = { fetch: handle, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false };
  const server = serve(options);
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** The stateless protocol of 2026. */
export async function statelessHttp(state = {}) {
  const handler = createMcpHandler(() => createShop(state));
  state.announce = () => handler.notify.toolsChanged();
  return {
    url: await listen(async (request) =>
      state.isDown
        ? new Response("Down", { status: 503 })
        : ((await state.intercept?.(request)) ?? handler.fetch(request)),
    ),
  };
}

/** The protocol of 2025, with sessions. */
export async function sessionHttp(state = {}) {
  state.sessions = new Map();
  const url = await listen(async (request) => {
    state.authorization = request.headers.get("authorization");
    const id = request.headers.get("mcp-session-id");
    const unknown = new Response(null, { status: state.unknownStatus ?? 404 });
    if (id)
      return (await state.intercept?.(request)) ?? state.sessions.get(id)?.handleRequest(request) ?? unknown;
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => state.sessions.set(id, transport),
      onsessionclosed: (id) => state.sessions.delete(id),
    });
    await createShop(state).connect(transport);
    return transport.handleRequest(request);
  });
  return { url };
}

/** A runtime whose model makes the call that each prompt spells out. */
export async function start(
  mcpServers,
  { plugins = [], plugin, script, maxInputTokens, store, workingDir, ...options } = {},
) {
  const provider = scriptedProvider(
    script ??
      (({ messages }) => {
        const { text } = messages.at(-1).content.at(-1);
        return text?.startsWith("[") ? toolCall(...JSON.parse(text)) : "Done";
      }),
  );
  const warnings = [];
  const warn = (_fields, message) => warnings.push(message);
  const logger = { debug() {}, info() {}, warn, error: warn, child: () => logger };
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens } },
    plugins: [plugin ?? mcp({ mcpServers, startupWaitMs: 25_000, ...options }), ...plugins],
    logger,
    store,
    workingDir,
  });
  onTestFinished(() => runtime.close());

  const of = (tenantId) => (tenantId ? runtime.tenant(tenantId) : runtime);
  const send = (name, input = {}, { tenantId, ...more } = {}) =>
    of(tenantId).send({ prompt: JSON.stringify([name, input]), ...more });
  const call = (name, input, more) => resultOf(send(name, input, more));
  async function tools({ tenantId, ...more } = {}) {
    await of(tenantId).send({ prompt: "Hello", ...more }).result;
    return provider.requests.at(-1).tools.map(({ name }) => name);
  }
  const suspend = async (name, input, more) => (await send(name, input, more).result).suspensions[0];
  const resolve = ({ id }, result, tenantId?) => resultOf(of(tenantId).suspensions.resolve(id, { result }));
  const about = async (server = "shop") => JSON.parse((await call(`mcp__${server}__about`)).content);
  return { runtime, provider, warnings, send, call, tools, about, suspend, resolve };
}

async function resultOf(turn) {
  let result: unknown;
  for await (const event of turn) if (event.type === "tool_result") result = event.result;
  return result;
}
