import { createOpenAI } from "@ai-sdk/openai";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromAiSdk } from "./index.js";
import {
  ANTHROPIC,
  assistant,
  call,
  OPENAI,
  PROTOCOLS,
  result,
  startVendor,
  user,
} from "./vendor.fixture.js";

const source = (media_type, bytes, filename) => ({
  type: "base64",
  media_type,
  data: Buffer.from(bytes).toString("base64"),
  filename,
});
const image = { type: "image", source: source("image/png", "png") };
const pdf = { type: "file", source: source("application/pdf", "pdf", "a.pdf"), extracted_text: "Its words" };
const look = { name: "look", description: "Looks", input_schema: { type: "object", properties: {} } };

async function sent(protocol, messages, callOptions, options = { cache: false }) {
  const { send, bodies } = await startVendor(protocol, [], options);
  await send(messages, callOptions);
  return bodies[0];
}

describe.each(PROTOCOLS)("$label", (protocol) => {
  test("leaves out what no model can read", async () => {
    const surface = { type: "ui_surface", surfaceId: "s", surfaceType: "card" };
    const noisy = [
      user("a", { type: "hologram" }, " "),
      assistant("b", surface),
      user("c"),
      assistant(surface),
      user("d"),
    ];
    const plain = [user("a"), assistant("b"), user("c"), user("d")];
    expect(await sent(protocol, noisy)).toEqual(await sent(protocol, plain));
  });

  test.each([
    ["UTF-8", Buffer.from("prix,é")],
    ["UTF-8 with a mark", Buffer.from("\ufeffprix,é")],
    ["UTF-16LE", Buffer.from("\ufeffprix,é", "utf16le")],
    ["UTF-16BE", Buffer.from("\ufeffprix,é", "utf16le").swap16()],
  ])("sends a text file in %s as text", async (_, bytes) => {
    const body = await sent(protocol, [user({ type: "file", source: source("Text/CSV", bytes, "p.csv") })]);
    const [{ content }] = body.messages;
    expect(content[0].text ?? content).toBe('[Attachment {"name":"p.csv","type":"text/csv"}]\nprix,é');
  });

  test("describes media that the vendor would refuse", async () => {
    const reference = { type: "workspace_ref", media_type: "image/png", attachmentId: "x", sizeBytes: 1 };
    const blocks = [
      { type: "file", source: source("application/zip", "zip") },
      { type: "image", source: source("image/heic", "heic") },
      { type: "image", source: reference },
    ];
    const { messages } = await sent(protocol, [user(...blocks)]);
    expect(messages[0].content).toEqual(
      blocks.map(() => ({ type: "text", text: expect.stringContaining("cannot be shown") })),
    );
  });

  test("passes on settings, tools and headers", async () => {
    const { send, bodies, headers } = await startVendor(protocol, [], { headers: { "x-team": "blue" } });
    await send(undefined, {
      tools: [look],
      settings: { temperature: 0, maxOutputTokens: 99, toolChoice: { name: "look" } },
    });
    await send(undefined, { settings: { toolChoice: "required" } });
    expect(bodies[0]).toMatchObject({ temperature: 0, max_tokens: 99, tools: [expect.anything()] });
    expect(JSON.stringify(bodies[0].tool_choice)).toContain('"name":"look"');
    expect(bodies[1]).not.toHaveProperty("tool_choice");
    expect(headers[0]["x-team"]).toBe("blue");
  });

  test("converts a frozen message once, and any other every time", async () => {
    let reads = 0;
    const counted = {
      type: "text",
      get text() {
        return `read ${++reads > 0}`;
      },
    };
    const frozen = Object.freeze(user(counted));
    const open = user("before");
    const { send, bodies } = await startVendor(protocol);
    await send([frozen, assistant("b"), open]);
    const readsAtFirst = reads;
    open.content[0].text = "after";
    await send([frozen, assistant("b"), open]);
    expect(reads).toBe(readsAtFirst);
    expect(JSON.stringify(bodies[1])).toContain("after");
  });
});

describe.each(ANTHROPIC)("$label", (protocol) => {
  const wireImage = { type: "image", source: { type: "base64", media_type: "image/png", data: "cG5n" } };
  const wirePdf = {
    type: "document",
    source: { type: "base64", media_type: "application/pdf", data: "cGRm" },
  };

  test("sends images and documents in prompts and results, and beside a failed result", async () => {
    const results = [
      result("a", { contentBlocks: [image, pdf] }),
      result("b", { is_error: true, contentBlocks: [image] }),
    ];
    const { messages } = await sent(protocol, [
      user(image, pdf),
      assistant(call("a"), call("b")),
      user(...results, "note"),
    ]);
    expect(messages[0].content).toMatchObject([wireImage, wirePdf]);
    expect(messages[2].content).toMatchObject([
      {
        type: "tool_result",
        tool_use_id: "a",
        content: [{ type: "text", text: "seen" }, wireImage, wirePdf],
      },
      { type: "tool_result", tool_use_id: "b", content: "seen", is_error: true },
      { type: "text", text: "[Attached to tool result b]" },
      wireImage,
      { type: "text", text: "note" },
    ]);
  });

  test("sends no message that holds only unsigned thinking", async () => {
    const cut = assistant({ type: "thinking", thinking: "Hm", signature: "" });
    const { messages } = await sent(protocol, [user("a"), cut, user("b")]);
    expect(messages.map(({ role }) => role)).toEqual(["user"]);
  });

  test("sets breakpoints on the system prompt and on the ends of this request and the last", async () => {
    const history = [user("1"), assistant("2"), user("3"), assistant(call("a")), user(result("a"))].map(
      Object.freeze,
    );
    const { send, bodies } = await startVendor(protocol, [], { cache: "1h" });
    await send(history.slice(0, 3), { systemPrompt: "Be kind", tools: [look] });
    await send(history, { systemPrompt: "Be kind", tools: [look] });
    await send(history, { tools: [look] });

    const marked = ({ messages }) => messages.map(({ content }) => "cache_control" in content.at(-1));
    expect(marked(bodies[0])).toEqual([true, false, true]);
    expect(marked(bodies[1])).toEqual([false, false, true, false, true]);
    expect(bodies[1].system[0].cache_control).toEqual({ type: "ephemeral", ttl: "1h" });
    expect(bodies[1].tools[0]).not.toHaveProperty("cache_control");
    expect(bodies[2].tools[0]).toHaveProperty("cache_control");
  });

  test("sets no breakpoint beside the caller's own", async () => {
    const settings = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };
    const body = await sent(protocol, undefined, { settings, systemPrompt: "Be kind" }, {});
    expect(JSON.stringify(body).match(/cache_control/g)).toHaveLength(1);
  });

  test.each([
    [{ thinking: { budgetTokens: 2048 } }, { type: "enabled", budget_tokens: 2048 }],
    [{ thinking: true }, { type: "enabled", budget_tokens: expect.any(Number) }],
    [{ thinking: false }, { type: "disabled" }],
    [
      { thinking: true, providerOptions: { anthropic: { thinking: { type: "adaptive" } } } },
      { type: "adaptive" },
    ],
    [{}, undefined],
  ])("turns the settings %j into its thinking parameter", async (settings, thinking) => {
    expect((await sent(protocol, undefined, { settings })).thinking).toEqual(thinking);
  });
});

describe.each(OPENAI)("$label", (protocol) => {
  const wireImage = { type: "image_url", image_url: { url: "data:image/png;base64,cG5n" } };

  test("sends results as text, failures marked, with their images after the last", async () => {
    const results = [
      result("a", { contentBlocks: [image, { type: "text", text: "more" }] }),
      result("b", { is_error: true, content: "No such file" }),
    ];
    const history = [user(image, pdf), assistant(call("a"), call("b")), user(...results)];
    const { messages } = await sent(protocol, history, { systemPrompt: "Be kind" });
    expect(messages).toMatchObject([
      { role: "system", content: "Be kind" },
      { role: "user", content: [wireImage, { type: "text", text: expect.stringContaining("Its words") }] },
      { role: "assistant", tool_calls: [{ id: "a" }, { id: "b" }] },
      { role: "tool", tool_call_id: "a", content: "seen\nmore" },
      { role: "tool", tool_call_id: "b", content: "Error: No such file" },
      { role: "user", content: [{ type: "text", text: "[Attached to tool result a]" }, wireImage] },
    ]);
  });

  test("sends no image to a model that reads none", async () => {
    const { messages } = await sent(protocol, [user(image)], {}, { mediaTypes: [] });
    expect(messages[0].content).toContain("cannot be shown");
  });

  test("does not send another vendor's thinking", async () => {
    const reply = assistant(
      { type: "thinking", thinking: "Hm", signature: "c2ln" },
      { type: "redacted_thinking", data: "x" },
      "b",
    );
    const { messages } = await sent(protocol, [user("a"), reply, user("c")]);
    expect(messages[1]).toEqual({ role: "assistant", content: "b" });
  });

  test("turns thinking into an effort, and passes vendor options on", async () => {
    const settings = { thinking: { budgetTokens: 30_000 }, providerOptions: { local: { top_k: 4 } } };
    expect(await sent(protocol, undefined, { settings })).toMatchObject({
      reasoning_effort: "high",
      top_k: 4,
    });
  });
});

test("OpenAI's Responses API is sent an edited reply, not a reference to its own copy", async () => {
  const model = (baseURL) => createOpenAI({ baseURL, apiKey: "none" }).responses("gpt-5");
  const { send, bodies } = await startVendor({ model }, [{ status: 503, body: "" }]);
  const edited = { type: "text", text: "[redacted]", providerMetadata: { openai: { itemId: "msg_1" } } };
  await expect(send([user("a"), assistant(edited), user("b")])).rejects.toThrow("503");
  expect(bodies[0]).toMatchObject({ store: false, include: ["reasoning.encrypted_content"] });
  expect(JSON.stringify(bodies[0].input[1])).toContain("[redacted]");
});

test("a history converts the same, whatever was sent before it", async () => {
  const pool = [
    user("a"),
    assistant(call("a")),
    user(result("a"), "b"),
    assistant({ type: "hologram" }),
    assistant("c"),
  ];
  const history = fc.array(fc.constantFrom(...pool.map(Object.freeze)), { maxLength: 6 });
  const seen = [];
  const doStream = async ({ prompt }) => Promise.reject(seen.push(prompt));
  const model = { specificationVersion: "v3", provider: "anthropic.messages", modelId: "m", doStream };
  const options = { systemPrompt: "Be kind", tools: [], settings: {}, signal: new AbortController().signal };
  const used = fromAiSdk(model);

  for (const messages of fc.sample(history, { seed: 5, numRuns: 300 })) {
    for (const provider of [used, fromAiSdk(model)]) {
      await provider.sendMessage(messages, options).catch(() => {});
    }
  }
  expect(seen).toHaveLength(600);
  expect(seen.filter((_, index) => index % 2 === 0)).toEqual(seen.filter((_, index) => index % 2 === 1));
});

test("bad arguments are refused by name", () => {
  const model = ANTHROPIC[0].model("http://127.0.0.1");
  expect(fromAiSdk(model)).toMatchObject({ name: "anthropic", model: "claude-haiku-4-5" });
  expect(() => fromAiSdk("anthropic/claude")).toThrow("must be an AI SDK language model");
  expect(() => fromAiSdk({ specificationVersion: "v2", doStream() {} })).toThrow("specification v2");
  expect(() => fromAiSdk(model, { cache: true })).toThrow('"cache" must be');
  expect(() => fromAiSdk(model, { caching: "1h" })).toThrow('"caching" is not an option');
});
