import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { historySerialiser } from "./history-bytes.js";
import { httpProvider } from "./index.js";
import {
  assistant,
  call,
  LOOK,
  media,
  png,
  refuse,
  result,
  startProvider,
  startRuntime,
  tool,
  user,
} from "./server.fixture.js";
import { WeakCache } from "./weak-cache.js";

const CLAUDE = "anthropic/claude-sonnet-4-6";
const TOOLS = [{ name: "look", description: "Looks.", input_schema: { type: "object" } }];

async function sent(model, messages, call, options) {
  const { send, requests } = await startProvider(model, [], options);
  await send(messages, call);
  return requests[0];
}

describe("the prompt cache", () => {
  const history = [user("a"), assistant("b"), user("c"), assistant(call("x")), user(result("x"))];
  const marks = ({ body }) =>
    [body.tools, body.system, ...body.messages].map((part) => /cache_control/.test(JSON.stringify(part)));

  test("is marked after the system prompt or the tools, and at the ends of this request and the last", async () => {
    expect(marks(await sent(CLAUDE, history, { tools: TOOLS, systemPrompt: "Help." }))).toEqual([
      false,
      true,
      false,
      false,
      true,
      false,
      true,
    ]);
    const { body } = await sent(CLAUDE, history, { tools: TOOLS }, { cache: "1h" });
    expect([body.tools[0], body.messages[4].content[0]]).toMatchObject(
      [0, 1].map(() => ({ cache_control: { type: "ephemeral", ttl: "1h" } })),
    );
  });

  test("is left alone when turned off or taken over", async () => {
    const settings = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };
    const own = await sent(CLAUDE, history, { tools: TOOLS, settings });
    expect(own.body.cache_control).toEqual({ type: "ephemeral" });
    expect([
      ...marks(own),
      ...marks(await sent(CLAUDE, history, { tools: TOOLS }, { cache: false })),
    ]).not.toContain(true);
  });
});

describe("serialising", () => {
  test("reads a frozen message once, and any other each time", async () => {
    const read = vi.fn(() => "frozen");
    const frozen = Object.freeze(user(Object.defineProperty({ type: "text" }, "text", { get: read })));
    const loose = assistant("before");
    const { send, requests } = await startProvider(CLAUDE);
    await send([frozen, loose, user("a")]);
    read.mockClear();
    loose.content[0].text = "after";
    await send([frozen, loose, user("a")]);
    expect(read).not.toHaveBeenCalled();
    expect(requests[1].body.messages.map(({ content }) => content[0].text)).toEqual(["frozen", "after", "a"]);
  });

  test("gives the right bytes however histories grow, fork and are edited, and never changes them later", () => {
    const edit = fc.record({
      from: fc.nat(),
      at: fc.nat(),
      remove: fc.nat(2),
      add: fc.nat(3),
      isAtEnd: fc.boolean(),
    });
    const write = (message, previous) =>
      Buffer.from(`${previous?.content[0].text}>${message.content[0].text};`);
    const property = fc.property(fc.array(edit, { maxLength: 30 }), (edits) => {
      const serialise = historySerialiser(write);
      const made = [{ messages: [], bytes: Buffer.alloc(0) }];
      let count = 0;
      for (const { from, at, remove, add, isAtEnd } of edits) {
        const { messages: base } = from % 2 ? made.at(-1) : made[from % made.length];
        const fresh = Array.from({ length: add }, () => Object.freeze(user(String(count++))));
        const messages = base.toSpliced(isAtEnd ? base.length : at % (base.length + 1), remove, ...fresh);
        const { bytes, ends } = serialise(messages);
        made.push({ messages, bytes: bytes.subarray(0, ends.at(-1) ?? 0) });
      }
      for (const { messages, bytes } of made) {
        expect(Buffer.from(bytes).toString()).toBe(
          messages.map((message, at) => write(message, messages[at - 1])).join(""),
        );
      }
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test("keeps a bounded number of bytes, and those most recently set", () => {
    const cache = new WeakCache(100);
    const keys = Array.from({ length: 50 }, () => ({}));
    for (const key of keys) cache.set([key], "bytes", 10);
    expect(keys.findIndex((key) => cache.get(key))).toBe(30);
  });
});

describe("settings", () => {
  const settings = { thinking: { budgetTokens: 2_000 }, maxOutputTokens: 500, toolChoice: { name: "look" } };

  test.each([
    [
      CLAUDE,
      {
        thinking: { type: "enabled", budget_tokens: 2_000 },
        max_tokens: 2_500,
      },
    ],
    [
      "anthropic/claude-opus-5",
      {
        thinking: { type: "adaptive" },
        output_config: { effort: "low" },
        tool_choice: { type: "tool", name: "look" },
      },
    ],
    [
      "openai-responses/gpt-5.4",
      {
        reasoning: { effort: "low" },
        max_output_tokens: 500,
        tool_choice: { type: "function", name: "look" },
      },
    ],
    [
      "openai-compatible/x",
      {
        reasoning_effort: "low",
        max_tokens: 500,
      },
    ],
    [
      "openrouter/x",
      { reasoning: { effort: "low" }, tool_choice: { type: "function", function: { name: "look" } } },
    ],
    ["deepseek/x", { thinking: { type: "enabled" } }],
  ])("reach %s in its own terms", async (model, expected) => {
    expect((await sent(model, undefined, { tools: TOOLS, settings })).body).toMatchObject(expected);
  });

  test.each([
    [
      CLAUDE,
      {
        anthropic: { thinking: { type: "enabled", budgetTokens: 3_000 }, effort: "low", top_k: 3 },
        openai: { user: "u" },
      },
      { thinking: { type: "enabled", budget_tokens: 3_000 }, output_config: { effort: "low" }, top_k: 3 },
    ],
    [
      "openai-responses/x",
      { openai: { reasoningSummary: "auto", serviceTier: "flex" } },
      { reasoning: { effort: "medium", summary: "auto" }, service_tier: "flex" },
    ],
    ["openrouter/x", { openrouter: { provider: { order: ["a"] } } }, { provider: { order: ["a"] } }],
    ["openai-compatible/x", { openaiCompatible: { reasoningEffort: "high" } }, { reasoning_effort: "high" }],
  ])(
    "providerOptions for %s win, under the vendor's names or the AI SDK's",
    async (model, providerOptions, expected) => {
      const { body } = await sent(model, undefined, { settings: { thinking: true, providerOptions } });
      expect(body).toMatchObject(expected);
      expect(body.user).toBeUndefined();
    },
  );

  test("server tools, betas and headers are added", async () => {
    const [search, fetcher] = [
      { type: "web_search_20250305", name: "web_search" },
      { type: "web_fetch_20250910", name: "web_fetch" },
    ];
    const providerOptions = { anthropic: { tools: [fetcher], betas: ["a", "b"] } };
    const { body, headers } = await sent(
      CLAUDE,
      undefined,
      { tools: TOOLS, settings: { providerOptions } },
      { serverTools: [search], headers: { "X-Team": "blue" } },
    );
    expect(body.tools).toMatchObject([{ name: "look" }, search, fetcher]);
    expect(headers).toMatchObject({
      "anthropic-beta": "a,b",
      "x-team": "blue",
      "anthropic-version": "2023-06-01",
    });
  });

  test.each([
    [{ cach: false }, '"cach" is not an option'],
    [{ cache: "2h" }, '"cache" must be "5m", "1h" or false'],
    [{ serverTools: [{ id: "x" }] }, '"serverTools" must be a list'],
    [{ headers: { "x-key": "line\nbreak" } }, '"headers" must be'],
  ])("the options %j are refused", (options, words) => {
    expect(() => httpProvider(CLAUDE, { baseUrl: "http://127.0.0.1", ...options })).toThrow(words);
  });
});

describe("attachments", () => {
  const partFor = async (block, model = CLAUDE) =>
    (await sent(model, [user(block)], {}, { cache: false })).body.messages[0].content[0];

  test.each([
    ["application/octet-stream", Buffer.from("# Müller €")],
    ["", Buffer.from("\ufeff# Müller €")],
    ["video/mp2t", Buffer.from("# Müller €")],
    ["application/vnd.ms-excel", Buffer.from("\ufeff# Müller €", "utf16le")],
    ["text/plain", Buffer.from("# M\xfcller \x80", "latin1")],
  ])("a text file declared as %j is read as text", async (type, bytes) => {
    expect((await partFor(media("file", type, bytes, "notes.md"))).text).toMatch(
      /notes\.md.*\]\n# Müller €$/,
    );
  });

  test.each([
    ["image", "image/jpeg", png(), { type: "image", source: { media_type: "image/png" } }],
    ["file", "application/octet-stream", png(), { type: "image", source: { media_type: "image/png" } }],
    [
      "file",
      "application/octet-stream",
      "%PDF-1.7\n",
      { type: "document", source: { media_type: "application/pdf" } },
    ],
    [
      "file",
      "application/octet-stream",
      "PK\x03\x04\0\0",
      { type: "text", text: expect.stringContaining("cannot be shown") },
    ],
  ])("the bytes of this %s outrank its type %s", async (kind, type, bytes, expected) => {
    expect(await partFor(media(kind, type, bytes))).toMatchObject(expected);
  });
});

describe("a typed answer", () => {
  const output = { type: "object", properties: { n: { type: "integer", minimum: 1 } }, required: ["n"] };
  const schema = {
    type: "object",
    properties: { n: { type: "integer" } },
    required: ["n"],
    additionalProperties: false,
  };
  const ANSWER = { text: '{"n":1}' };
  const formatIn = ({ body }) =>
    body.output_config?.format ?? body.text?.format ?? body.response_format?.json_schema;

  test.each([CLAUDE, "openai-responses/gpt-5.4", "openai/gpt-5.4"])(
    "is enforced by %s throughout a first turn, and not where that would cost the cache",
    async (model) => {
      const { ask, requests } = await startRuntime(model, { steps: [LOOK, ANSWER, ANSWER] });
      expect((await ask("Go.", { output })).output).toEqual({ n: 1 });
      expect((await ask("Go.", { output })).output).toEqual({ n: 1 });
      expect(requests.map((request) => formatIn(request)?.schema)).toEqual([schema, schema, undefined]);
    },
  );

  test("is held to a grammar only where no tool could be called", async () => {
    const { ask, requests } = await startRuntime("mistral/x", { steps: [ANSWER, ANSWER] });
    await ask("Go.", { output });
    await ask("Go.", { output, toolNames: [] });
    expect(requests.map((request) => formatIn(request)?.schema)).toEqual([undefined, schema]);
  });

  test.each([
    { type: "array", items: { type: "string" } },
    { type: "object", additionalProperties: { type: "integer" } },
    { type: "object", properties: { n: {} } },
  ])("is asked for in words alone if its schema is %j", async (output) => {
    const { ask, requests } = await startRuntime(CLAUDE, {
      steps: [{ text: output.type === "array" ? "[]" : "{}" }],
    });
    expect((await ask("Go.", { output })).error).toBeUndefined();
    expect(formatIn(requests[0])).toBeUndefined();
  });

  test("is asked for in words alone if the server refuses the schema", async () => {
    const rule = (body) =>
      body.output_config && refuse("output_config.format: Extra inputs are not permitted");
    const { ask } = await startRuntime(CLAUDE, { steps: [ANSWER], rule, tools: [tool("look")] });
    expect((await ask("Go.", { output })).output).toEqual({ n: 1 });
  });
});
