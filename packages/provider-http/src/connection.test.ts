import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { httpProvider } from "./index.js";
import { caller, EVENTS, sse, startProvider, startServer } from "./server.fixture.js";

afterEach(() => vi.unstubAllEnvs());

const EXTRAS = {
  "a byte-order mark": (stream) => `\ufeff${stream}`,
  comments: (stream) => `: hello\n${stream.replaceAll("\n\n", "\n: ping\n\n")}`,
  "events that are no JSON object": (stream) =>
    stream.replaceAll("\n\n", "\n\nevent: ping\ndata: alive\n\ndata: null\n\ndata\n\n"),
  "ids, retries and unknown fields": (stream) =>
    stream.replaceAll("data: ", "id: 1\nretry: 5\nvia: x\ndata:"),
  "carriage returns": (stream) => stream.replaceAll("\n", "\r"),
  "data on several lines": (stream) => stream.replaceAll("data: {", "data: {\ndata: "),
};

test.each([
  ["anthropic/x", "messages"],
  ["openai-responses/x", "responses"],
  ["openai-compatible/x", "chat"],
])("%s reads a stream with anything that the standard allows", async (model, protocol) => {
  const stream = sse(EVENTS[protocol]({ text: "Hello" }));
  const steps = Object.values(EXTRAS).map((add) => ({ status: 200, body: add(stream) }));
  const { send } = await startProvider(model, steps);
  for (const extra of Object.keys(EXTRAS)) {
    expect(await send(), extra).toMatchObject({ content: [{ text: "Hello" }], usage: { inputTokens: 10 } });
  }
});

test("a proxy that wants a password is named, without the one that it refused", async () => {
  const proxy = createServer().on("connect", (_, socket) => socket.end("HTTP/1.1 407 No\r\n\r\n"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const host = `127.0.0.1:${proxy.address().port}`;
  for (const name of ["https_proxy", "npm_config_https_proxy"])
    vi.stubEnv(name, `http://ann:hunter2@${host}`);
  for (const name of ["no_proxy", "NO_PROXY", "npm_config_no_proxy"]) vi.stubEnv(name, "");
  const { send } = caller(httpProvider("anthropic/x", { baseUrl: `https://${host}`, apiKey: "k" }));
  const error = await send().catch((thrown) => thrown);
  expect(error).toMatchObject({ kind: "auth", message: expect.stringContaining(`proxy at ${host}`) });
  expect(error.message).not.toContain("hunter2");
});

test.each([
  ["anthropic", "ANTHROPIC", { ANTHROPIC_AUTH_TOKEN: "token" }, { authorization: "Bearer token" }],
  [
    "anthropic",
    "ANTHROPIC",
    { ANTHROPIC_CUSTOM_HEADERS: "X-A: 1\r\nX-B: b:c" },
    { "x-a": "1", "x-b": "b:c" },
  ],
  [
    "openai",
    "OPENAI",
    { OPENAI_ORG_ID: "o", OPENAI_PROJECT_ID: "p" },
    { "openai-organization": "o", "openai-project": "p" },
  ],
  ["google", "GEMINI", { GEMINI_API_KEY: "", GOOGLE_API_KEY: "key" }, { authorization: "Bearer key" }],
])(
  "%s reads %s's variables %j, and sends them to no other address",
  async (vendor, prefix, variables, headers) => {
    const [home, other] = await Promise.all([startServer(), startServer()]);
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    vi.stubEnv(`${prefix}_BASE_URL`, home.baseUrl);
    await caller(httpProvider(`${vendor}/x`)).send();
    await caller(httpProvider(`${vendor}/x`, { baseUrl: other.baseUrl })).send();
    expect(home.requests[0].headers).toMatchObject(headers);
    for (const name of Object.keys(headers)) expect(other.requests[0].headers).not.toHaveProperty(name);
  },
);

test("Ollama is found at OLLAMA_HOST", async () => {
  const { baseUrl, requests } = await startServer();
  vi.stubEnv("OLLAMA_HOST", new URL(baseUrl).host);
  const fetch = (url, init) =>
    url.startsWith(baseUrl) ? globalThis.fetch(url, init) : expect.unreachable(url);
  await caller(httpProvider("ollama/x", { fetch })).send();
  expect(requests).toHaveLength(1);
});
