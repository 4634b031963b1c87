import { once } from "node:events";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  ANTHROPIC,
  assistant,
  OPENAI,
  PROTOCOLS,
  result,
  startVendor,
  user,
  writeEvents,
} from "./vendor.fixture.js";

const textOf = (events, type) => events.flatMap((event) => (event.type === type ? event.text : [])).join("");

describe.each(PROTOCOLS)("$label", (protocol) => {
  test("streams text and reports the model, the stop reason and usage", async () => {
    const { send, events } = await startVendor(protocol, [
      protocol.events([{ text: "Hello there, 世界 🌍" }]),
    ]);
    expect(await send()).toMatchObject({
      content: [{ type: "text", text: "Hello there, 世界 🌍" }],
      model: "served",
      stopReason: expect.stringMatching(/^(end_turn|stop)$/),
      usage: { inputTokens: 10, outputTokens: 5 },
    });
    expect(textOf(events, "text_delta")).toBe("Hello there, 世界 🌍");
  });

  test("gives parallel calls in order, and streams their arguments", async () => {
    const args = JSON.stringify({ path: "x".repeat(120) });
    const parts = [
      { text: "Looking." },
      { id: "a", name: "look", args },
      { id: "b", name: "list", args: "" },
    ];
    const { send, events } = await startVendor(protocol, [protocol.events(parts)]);
    expect((await send()).content).toEqual([
      { type: "text", text: "Looking." },
      { type: "tool_use", id: "a", name: "look", input: JSON.parse(args) },
      { type: "tool_use", id: "b", name: "list", input: {} },
    ]);
    const streamed = events.filter(({ type, id }) => type === "tool_input_delta" && id === "a");
    expect(JSON.parse(textOf(streamed, "tool_input_delta"))).toEqual(JSON.parse(args));
    expect(textOf(events, "text_delta")).toBe("Looking.");
  });

  test.each(['{"path": ', "[1]", "null", '"text"', "7"])("keeps the arguments %s unparsed", async (args) => {
    const { send } = await startVendor(protocol, [protocol.events([{ id: "a", name: "look", args }])]);
    expect((await send()).content).toEqual([
      { type: "tool_use", id: "a", name: "look", input: {}, unparsedInput: args },
    ]);
  });

  test("a stream that stops at any point before its end marker is unavailable", async () => {
    const whole = protocol.events([{ text: "Hi" }, { id: "a", name: "look", args: '{"a":1}' }]);
    const cuts = Array.from({ length: whole.length - protocol.endLength + 1 }, (_, end) =>
      whole.slice(0, end),
    );
    const { send } = await startVendor(protocol, cuts);
    for (const _ of cuts) await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
  });

  test("any text arrives whole, however the bytes are split", async () => {
    const cases = fc.sample(fc.tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.nat()), {
      seed: 7,
      numRuns: 15,
    });
    const steps = cases.map(([text, at]) => (response) => {
      const lines = protocol
        .events([{ text }])
        .map((event) => (event === "[DONE]" ? event : JSON.stringify(event)));
      const bytes = Buffer.from(lines.map((line) => `data: ${line}\r\n\r\n`).join(""));
      response.write(bytes.subarray(0, at % bytes.length), () =>
        response.end(bytes.subarray(at % bytes.length)),
      );
    });
    const { send } = await startVendor(protocol, steps);
    for (const [text] of cases) expect((await send()).content).toEqual([{ type: "text", text }]);
  });

  test("cancelling rejects with the signal's reason and closes the connection", async () => {
    let closed: Promise<unknown>;
    const hang = (response) => {
      closed = once(response, "close");
      writeEvents(response, protocol.events([{ text: "Hello" }]).slice(0, -protocol.endLength));
    };
    const { send } = await startVendor(protocol, [hang]);
    const controller = new AbortController();
    const reason = new Error("enough");
    const onEvent = ({ text }) => text && controller.abort(reason);
    await expect(send(undefined, { signal: controller.signal, onEvent })).rejects.toBe(reason);
    await closed;
  });
});

describe.each(ANTHROPIC)("$label", (protocol) => {
  test("signed, empty and redacted thinking go back unchanged and in place", async () => {
    const parts = [
      { thinking: " Let me\nthink. ", signature: "c2ln" },
      { block: { type: "redacted_thinking", data: "b3BhcXVl" } },
      { text: "So:" },
      { thinking: "", signature: "ZW1wdHk=" },
      { id: "a", name: "look", args: "{}" },
    ];
    const { send, bodies, events } = await startVendor(protocol, [protocol.events(parts)], { cache: false });
    const { content } = await send();
    await send([user("hi"), assistant(...JSON.parse(JSON.stringify(content))), user(result("a"))]);

    const expected = [
      { type: "thinking", thinking: " Let me\nthink. ", signature: "c2ln" },
      { type: "redacted_thinking", data: "b3BhcXVl" },
      { type: "text", text: "So:" },
      { type: "thinking", thinking: "", signature: "ZW1wdHk=" },
      { type: "tool_use", id: "a", name: "look", input: {} },
    ];
    expect(content).toEqual(expected);
    expect(bodies[1].messages[1].content).toEqual(expected);
    expect(textOf(events, "thinking_delta")).toBe(" Let me\nthink. ");
  });

  test("counts cached tokens as part of the prompt", async () => {
    const usage = { cache_read_input_tokens: 300, cache_creation_input_tokens: 40 };
    const { send } = await startVendor(protocol, [protocol.events([{ text: "Hi" }], { usage })]);
    expect((await send()).usage).toEqual({
      inputTokens: 350,
      outputTokens: 5,
      cacheReadTokens: 300,
      cacheWriteTokens: 40,
    });
  });

  test("a ping is a sign of life", async () => {
    const [start, ...rest] = protocol.events([{ text: "Hi" }]);
    let stream: unknown;
    const begin = (response) => {
      stream = response;
      writeEvents(response, [start]);
    };
    const { send, events } = await startVendor(protocol, [begin]);
    const reply = send();
    await vi.waitUntil(() => events.length > 0, 20_000);
    events.length = 0;
    await vi.waitUntil(() => {
      writeEvents(stream, [{ type: "ping" }]);
      return events.length > 3;
    }, 20_000);
    writeEvents(stream, rest, () => stream.end());
    expect((await reply).content).toEqual([{ type: "text", text: "Hi" }]);
  });

  test.each(["pause_turn", "refusal", "max_tokens", "model_context_window_exceeded", "stop_sequence"])(
    "passes on the stop reason %s",
    async (stop) => {
      const { send } = await startVendor(protocol, [protocol.events([{ text: "Hi" }], { stop })]);
      expect((await send()).stopReason).toBe(stop);
    },
  );

  test("discards a reply that failed its schema", async () => {
    const events = protocol.events([{ id: "a", name: "look", args: "{}" }], {
      stop: "schema_enforcement_failed",
    });
    const { send } = await startVendor(protocol, [events]);
    await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
  });

  const search = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "tides" } };
  const page = {
    type: "web_search_result",
    url: "https://example.com",
    title: "T",
    encrypted_content: "e",
    page_age: null,
  };
  const serverTools = [{ id: "anthropic.web_search_20250305", name: "web_search", args: { maxUses: 2 } }];

  test.each([[[page]], [{ type: "web_search_tool_result_error", error_code: "max_uses_exceeded" }]])(
    "a server tool's call and result go back to its own vendor, and to no other",
    async (found) => {
      const blocks = [search, { type: "web_search_tool_result", tool_use_id: search.id, content: found }];
      const events = protocol.events([...blocks.map((block) => ({ block })), { text: "Found." }]);
      const own = await startVendor(protocol, [events], { serverTools, cache: false });
      const { content } = await own.send();
      const history = [user("hi"), assistant(...content), user("more")];
      await own.send(history);
      const other = await startVendor(OPENAI[0]);
      await other.send(history);

      expect(content.map(({ type }) => type)).toEqual(["server_tool_use", "web_search_tool_result", "text"]);
      expect(own.bodies[0].tools).toMatchObject([{ type: "web_search_20250305", max_uses: 2 }]);
      expect(own.bodies[1].messages[1].content).toEqual([...blocks, { type: "text", text: "Found." }]);
      expect(other.bodies[0].messages[1]).toEqual({ role: "assistant", content: "Found." });
    },
  );

  test("drops a server tool's call that the output limit left unanswered", async () => {
    const events = protocol.events([{ text: "Hm." }, { block: search }], { stop: "max_tokens" });
    const { send } = await startVendor(protocol, [events], { serverTools });
    expect((await send()).content).toEqual([{ type: "text", text: "Hm." }]);
  });
});

describe.each(OPENAI)("$label", (protocol) => {
  test("keeps reasoning and text in the order that they came", async () => {
    const parts = [{ thinking: "One" }, { text: "Two" }, { thinking: "Three" }, { text: "Four" }];
    const { send } = await startVendor(protocol, [protocol.events(parts)]);
    expect((await send()).content).toEqual(
      parts.map(({ text, thinking }) =>
        text ? { type: "text", text } : { type: "thinking", thinking, signature: "" },
      ),
    );
  });

  test("returns Gemini's thought signature with its call", async () => {
    const extra = { google: { thought_signature: "dGhvdWdodA==" } };
    const { send, bodies } = await startVendor(protocol, [
      protocol.events([{ id: "a", name: "look", args: "{}", extra }]),
    ]);
    const { content } = await send();
    await send([user("hi"), assistant(...content), user(result("a"))]);
    expect(bodies[1].messages[1].tool_calls[0].extra_content).toEqual(extra);
  });

  test("reports cached tokens", async () => {
    const usage = { prompt_tokens: 2000, prompt_tokens_details: { cached_tokens: 1024 } };
    const { send } = await startVendor(protocol, [protocol.events([{ text: "Hi" }], { usage })]);
    expect((await send()).usage).toEqual({ inputTokens: 2000, outputTokens: 5, cacheReadTokens: 1024 });
  });

  test("a refusal field makes the stop reason a refusal", async () => {
    const { send } = await startVendor(protocol, [protocol.events([{ delta: { refusal: "No." } }])]);
    expect(await send()).toMatchObject({ stopReason: "refusal", content: [{ type: "text", text: "No." }] });
  });

  test("a finish reason is enough of an end marker", async () => {
    const { send } = await startVendor(protocol, [protocol.events([{ text: "Hi" }]).slice(0, -2)]);
    expect(await send()).toMatchObject({ stopReason: "stop", usage: { inputTokens: 0, outputTokens: 0 } });
  });
});
