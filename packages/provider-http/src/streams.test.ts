import { once } from "node:events";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { httpProvider } from "./index.js";
import {
  caller,
  chatEvents,
  EVENTS,
  KEY,
  LOOK,
  refuse,
  sse,
  startProvider,
  startRuntime,
  startServer,
  tool,
} from "./server.fixture.js";

const PROTOCOLS = [
  ["messages", "anthropic/claude-sonnet-4-6"],
  ["responses", "openai-responses/gpt-5.4"],
  ["chat", "openai-compatible/x"],
];
const textOf = (events, type) =>
  events
    .filter((event) => event.type === type)
    .map(({ text }) => text)
    .join("");
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

/** A provider whose one response arrives in these pieces, with no socket. */
function inPieces(model, pieces) {
  const fetch = async () => new Response(ReadableStream.from(pieces.map((piece) => Buffer.from(piece))));
  return caller(httpProvider(model, { baseUrl: "http://127.0.0.1/v1", fetch }));
}

describe.each(PROTOCOLS)("%s", (protocol, model) => {
  const events = EVENTS[protocol];
  const BOTH = { text: "Héllo 世界 🌍", ...LOOK };

  test("streams text, a call's arguments and usage", async () => {
    const { send, events } = await startProvider(model, [BOTH]);
    expect(await send()).toMatchObject({
      content: [
        { type: "text", text: BOTH.text },
        { type: "tool_use", id: "call_1", name: "look", input: { q: "x" } },
      ],
      model: "served",
      usage: { inputTokens: 10, outputTokens: 5 },
    });
    expect(textOf(events, "text_delta")).toBe(BOTH.text);
    expect(events.filter(({ type, text }) => type === "tool_input_delta" && text)).toMatchObject([
      { id: "call_1", name: "look", text: '{"q"' },
      { text: ':"x"}' },
    ]);
    expect(events.findLast(({ type }) => type === "usage").usage).toEqual({
      inputTokens: 10,
      outputTokens: 5,
    });
  });

  test("reads the same reply byte by byte, with CRLF, a byte-order mark and no last blank line", async () => {
    const whole = await inPieces(model, [sse(events(BOTH))]).send();
    const bytes = Buffer.from(`\ufeff${sse(events(BOTH)).trimEnd().replaceAll("\n", "\r\n")}`);
    expect(
      await inPieces(
        model,
        [...bytes].map((byte) => [byte]),
      ).send(),
    ).toEqual(whole);
  });

  test("a stream cut anywhere before its end is unavailable, never a reply", async () => {
    const text = sse(events(BOTH));
    const end = text.indexOf(
      { messages: "message_stop", responses: "response.completed", chat: "finish_reason" }[protocol],
    );
    for (let cut = 0; cut < end; cut += 7) {
      expect(await failure(inPieces(model, [text.slice(0, cut)]).send()), text.slice(0, cut)).toMatchObject({
        kind: "unavailable",
      });
    }
  });

  test("a lost connection is unavailable, and so is an error inside the stream", async () => {
    const begun = events(BOTH).slice(0, 2);
    const { send } = await startProvider(model, [
      (response) => response.write(sse(begun), () => response.destroy()),
      [...begun, { type: "error", error: { type: "overloaded_error", message: "Overloaded" } }],
      [...begun, '{"secret words'],
    ]);
    expect(await failure(send())).toMatchObject({ kind: "unavailable" });
    expect(await failure(send())).toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining("Overloaded"),
    });
    expect(await failure(send())).toMatchObject({
      kind: "unavailable",
      message: expect.stringMatching(/malformed data\.$/),
    });
  });

  test("cancelling closes the connection", async () => {
    const controller = new AbortController();
    let closed = Promise.resolve([]);
    const hang = (response) => {
      closed = once(response, "close");
      response.write(sse(events(BOTH).slice(0, 1)), () => controller.abort(new Error("Stop")));
    };
    const { send } = await startProvider(model, [hang]);
    expect((await failure(send(undefined, { signal: controller.signal }))).message).toBe("Stop");
    await closed;
  });

  test("does not wait for a server to close a stream that has ended", async () => {
    const { send } = await startProvider(model, [(response) => response.write(sse(events({ text: "ok" })))]);
    expect((await send()).content).toMatchObject([{ text: "ok" }]);
  });

  test.each([
    "9007199254740993",
    "-12345678901234567890",
    "9.007199254740993e15",
    "9007199254740993.0",
    "1e999",
  ])("the argument %s never runs as its neighbour", async (literal) => {
    const execute = vi.fn();
    const steps = [{ call: { id: "a", name: "pay", args: `{"to":[{"id":${literal}}]}` } }];
    const { ask, events } = await startRuntime(model, {
      steps,
      tools: [tool("pay", { type: "object" }, execute)],
    });
    await ask();
    expect(execute).not.toHaveBeenCalled();
    expect(events.find(({ type }) => type === "tool_result").result.is_error).toBe(true);
  });

  test("numbers that a double holds, and digits in strings, pass", async () => {
    const args =
      '{"a":9007199254740991,"b":"9007199254740993 \\" 9007199254740993","c":6.022e23,"d":0.12345678901234567890}';
    const { send } = await startProvider(model, [{ call: { id: "a", name: "pay", args } }]);
    expect((await send()).content[0].input).toEqual(JSON.parse(args));
  });
});

describe("Chat Completions", () => {
  const MODEL = "openai-compatible/x";
  const piece = (index, id, name, args) => ({
    tool_calls: [{ index, id, function: { name, arguments: args } }],
  });
  const _ = undefined;

  test.each([
    [
      "interleaved by index",
      [
        piece(0, "a", "look", '{"n"'),
        piece(1, "b", "look", '{"n"'),
        piece(0, _, _, ":1}"),
        piece(1, _, _, ":2}"),
      ],
    ],
    [
      "with no index",
      [piece(_, "a", "look", '{"n"'), piece(_, _, _, ":1}"), piece(_, "b", "look", '{"n":2}')],
    ],
    ["all at index 0", [piece(0, "a", "look", '{"n":1}'), piece(0, "b", "look", '{"n":2}')]],
    ["with no ids", [piece(0, _, "look", '{"n":1}'), piece(0, "", "look", '{"n":2}')]],
    ["with one id", [piece(0, "a", "look", '{"n":1}'), piece(1, "a", "look", '{"n":2}')]],
    [
      "with the name repeated",
      [
        piece(0, "a", "look", '{"n"'),
        piece(0, "a", "look", ":1}"),
        piece(0, "a", "look", ""),
        piece(1, "b", "look", '{"n":2}'),
      ],
    ],
    [
      "with a new id on each piece",
      [
        piece(0, "a", "look", '{"n"'),
        piece(0, "x", _, ":1}"),
        piece(1, "b", "look", '{"n"'),
        piece(1, "y", "look", ":2}"),
      ],
    ],
    [
      "with the name last",
      [
        piece(1, "a", _, '{"n":1}'),
        piece(1, _, "look", _),
        piece(2, "b", _, '{"n":2}'),
        piece(2, _, "look", null),
      ],
    ],
    ["with objects for arguments", [piece(0, "a", "look", { n: 1 }), piece(1, "b", "look", { n: 2 })]],
  ])("reads two calls %s", async (_, deltas) => {
    const { content } = await inPieces(MODEL, [sse(chatEvents(deltas))]).send();
    expect(content).toMatchObject(
      [1, 2].map((n) => ({
        type: "tool_use",
        id: expect.stringMatching(/^\w+$/),
        name: "look",
        input: { n },
      })),
    );
  });

  test("either end marker is enough", async () => {
    const [text, finish, , done] = chatEvents([{ content: "ok" }]);
    for (const end of [finish, done])
      expect(await inPieces(MODEL, [sse([text, end])]).send()).toMatchObject({ stopReason: "stop" });
    expect(await failure(inPieces(MODEL, [sse([done])]).send())).toMatchObject({ kind: "unavailable" });
  });

  test("a refusal, a cut and a failure are not taken for answers", async () => {
    const read = (...args) => inPieces(MODEL, [sse(chatEvents(...args))]).send();
    expect(await read([{ refusal: "No." }])).toMatchObject({
      stopReason: "refusal",
      content: [{ text: "No." }],
    });
    expect(await read([{ content: "a" }], "model_length")).toMatchObject({ stopReason: "length" });
    expect(await failure(read([{ content: "a" }], "network_error"))).toMatchObject({ kind: "unavailable" });
  });

  test("<think> opens a reply as thinking, wherever the deltas break", async () => {
    const words = fc
      .array(fc.constantFrom("a", " ", "\n", "<", "</", "</thin", "<think>", "k>b"), { maxLength: 6 })
      .map((parts) => parts.join(""))
      .filter((text) => !text.includes("</think>"));
    const property = fc.asyncProperty(
      fc.option(words),
      words,
      fc.infiniteStream(fc.integer({ min: 1, max: 6 })),
      async (thought, rest, sizes) => {
        const answer = `A${rest}`;
        let left = thought === null ? answer : `\n<think>${thought}</think>\n\n${answer}`;
        const deltas = [];
        for (const size of sizes) {
          if (!left) break;
          deltas.push({ content: left.slice(0, size) });
          left = left.slice(size);
        }
        const { send, events } = inPieces(MODEL, [sse(chatEvents(deltas))]);
        expect((await send()).content).toEqual([
          ...(thought ? [{ type: "thinking", thinking: thought, signature: "" }] : []),
          { type: "text", text: answer },
        ]);
        expect([textOf(events, "thinking_delta"), textOf(events, "text_delta")]).toEqual([
          thought ?? "",
          answer,
        ]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("Responses", () => {
  const read = (type, response) =>
    inPieces("openai-responses/x", [
      sse([...EVENTS.responses({ text: "a" }).slice(0, -1), { type, response }]),
    ]).send();

  test("tells a cut, a filter and a failure apart", async () => {
    const incomplete = (reason) =>
      read("response.incomplete", { status: "incomplete", incomplete_details: { reason } });
    expect((await incomplete("max_output_tokens")).stopReason).toBe("max_output_tokens");
    expect((await incomplete("content_filter")).stopReason).toBe("content_filter");
    expect(
      await failure(
        read("response.failed", { error: { code: "context_length_exceeded", message: "Too much" } }),
      ),
    ).toMatchObject({ kind: "context_overflow" });
  });
});

describe("connections", () => {
  const MODEL = "openai-compatible/x";

  test("one connection serves one request after another, a refused one included", async () => {
    const { send, requests } = await startProvider(MODEL, [{ text: "a" }, refuse("No")]);
    for (let count = 0; count < 3; count++) await send().catch(() => {});
    expect(new Set(requests.map(({ port }) => port)).size).toBe(1);
  });

  test("a kept connection that the server has dropped costs no retry", async () => {
    const { send } = await startProvider(MODEL, [
      { text: "a" },
      (response) => response.socket.destroy(),
      { text: "b" },
    ]);
    await send();
    expect((await send()).content).toMatchObject([{ text: "b" }]);
  });

  test("comments show that the stream is alive", async () => {
    const { send, events } = inPieces(MODEL, [": waiting\n\n"]);
    await failure(send());
    expect(events).toEqual([{ type: "text_delta", text: "" }]);
  });

  test("an error gives the wait and the reason, and never the key", async () => {
    const { send } = await startProvider(MODEL, [
      { ...refuse(`Slow down, ${KEY}`, 429), headers: { "retry-after": "2" } },
    ]);
    expect(await failure(send())).toMatchObject({
      kind: "rate_limit",
      retryAfterMs: 2_000,
      message: "openai-compatible/x failed with HTTP 429: Slow down, [redacted]",
    });
  });

  test.each([
    [{ status: 307, headers: { location: "/elsewhere" }, body: "" }, "redirects to /elsewhere"],
    [{ status: 200, body: "<!doctype html>" }, "no event stream"],
  ])("%j points to the base URL", async (step, words) => {
    const { send, requests } = await startProvider(MODEL, [step]);
    expect(await failure(send())).toMatchObject({
      kind: "invalid_request",
      message: expect.stringContaining(words),
    });
    expect(requests).toHaveLength(1);
  });

  test("a server that is not running is named", async () => {
    const { send, server, baseUrl } = await startProvider(MODEL);
    await once(server.close(), "close");
    expect(await failure(send())).toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining(new URL(baseUrl).host),
    });
  });

  test("outside Node, requests go through fetch", async () => {
    const fetch = vi.fn(globalThis.fetch);
    vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" }).stubGlobal("fetch", fetch);
    onTestFinished(() => vi.unstubAllGlobals());
    expect((await (await startProvider(MODEL)).send()).content).toMatchObject([{ text: "ok" }]);
    expect(fetch).toHaveBeenCalledOnce();
  });

  test("an https address is reached through HTTPS_PROXY, which sees no key", async () => {
    const [proxy, target] = [await startServer(), await startServer()];
    const tunnels = [];
    proxy.server.on("connect", ({ url, headers }, socket) => {
      tunnels.push({ url, hasKey: JSON.stringify(headers).includes(KEY) });
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
    });
    for (const name of ["https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
    vi.stubEnv("HTTPS_PROXY", new URL(proxy.baseUrl).origin);
    onTestFinished(() => vi.unstubAllEnvs());
    const { send } = caller(
      httpProvider(MODEL, { baseUrl: target.baseUrl.replace("http", "https"), apiKey: KEY }),
    );
    expect((await failure(send())).message).toContain("HTTP 407");
    expect(tunnels).toEqual([{ url: new URL(target.baseUrl).host, hasKey: false }]);
  });
});
