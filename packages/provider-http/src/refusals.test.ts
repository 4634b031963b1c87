import { withVendorRules } from "@vellumai/provider-kit";
import { createRuntime, ProviderError } from "@vellumai/runtime";
import { describe, expect, test } from "vitest";
import { httpProvider } from "./index.js";
import {
  assistant,
  call,
  image,
  media,
  refuse,
  result,
  startRuntime,
  thinking,
  tool,
  user,
  viaAiSdk,
} from "./server.fixture.js";

const has = (value, text) => JSON.stringify(value).includes(text);
const [GOOD, BAD, WORSE] = [image(1), image(2), image(3)];
const BUSY_HISTORY = [
  user("hi", GOOD),
  assistant(thinking("Hm."), call("toolu_01A")),
  user(result("toolu_01A"), "More."),
  assistant("done"),
];

describe.each([
  ["the HTTP provider", httpProvider],
  ["fromAiSdk", viaAiSdk],
])("with %s", (_, provider) => {
  const start = (setup) => startRuntime("openai-compatible/x", { provider, ...setup });

  test("a refused image is left out of this turn and later ones, which say so, and costs no other", async () => {
    const { ask, requests, refused, events, runtime } = await start({
      history: [user(GOOD), assistant("Seen.")],
      rule: (body) => has(body, BAD.source.data) && refuse("Could not process image"),
    });
    expect((await ask([BAD])).text).toBe("ok");
    expect((await ask([WORSE])).text).toBe("ok");
    expect(refused).toHaveLength(1);
    const sent = [GOOD, BAD, WORSE].map(({ source }) => has(requests.at(-1).body, source.data));
    expect(sent).toEqual([true, false, true]);
    const notice = { changes: ["media"], error: { message: expect.stringContaining("Could not process") } };
    expect(events.filter(({ type }) => type === "request_adapted")).toMatchObject([notice, notice]);
    expect(has(await runtime.conversations.history("c"), BAD.source.data)).toBe(true);
  });

  test("a refused image in a conversation's past, inside a result, does not end the conversation", async () => {
    const { ask, requests } = await start({
      history: [
        user("hi"),
        assistant(call("a")),
        user(result("a", { contentBlocks: [BAD] })),
        assistant("And?"),
      ],
      rule: (body) => has(body, BAD.source.data) && refuse("Invalid image"),
    });
    expect((await ask()).text).toBe("ok");
    await ask([GOOD]);
    expect(has(requests.at(-1).body, GOOD.source.data)).toBe(true);
  });

  test("when there are too many images, the newest are the ones kept", async () => {
    const rule = (_, { raw }) =>
      raw.split("data:image").length > 3 &&
      refuse("Too many images provided. This model supports up to 2 images");
    const { ask, requests } = await start({ history: [user(BAD, WORSE), assistant("Seen.")], rule });
    expect((await ask([GOOD])).text).toBe("ok");
    expect(has(requests.at(-1).body, GOOD.source.data)).toBe(true);
  });

  test("a refused document is described", async () => {
    const { ask, requests } = await start({
      rule: (body) => has(body, "file_data") && refuse("Invalid content type: file"),
    });
    expect((await ask([media("file", "application/pdf", "%PDF-1.7", "a.pdf")])).text).toBe("ok");
    expect(requests.at(-1).body.messages[0].content).toContain("a.pdf");
  });

  test.each([
    "Invalid schema for function 'odd': 'uri' is not a valid format.",
    "tools[1].function.parameters: unsupported keyword",
    "* GenerateContentRequest.tools[0].function_declarations[1].parameters.properties[link].format: only 'enum' and 'date-time' are supported",
  ])("%j restates that tool alone", async (wording) => {
    const plain = { type: "object", properties: { day: { type: "string", format: "date-time" } } };
    const tools = [
      tool("odd", { type: "object", properties: { link: { type: "string", format: "uri" } } }),
      tool("fine", plain),
    ];
    const { ask, requests, changes } = await start({
      tools,
      rule: (_, { raw }) => raw.includes('"format":"uri"') && refuse(wording),
    });
    expect((await ask()).text).toBe("ok");
    expect(changes()).toEqual(["tool_schema"]);
    expect(requests.at(-1).body.tools.map((sent) => sent.function.parameters)).toEqual([
      plain,
      {
        type: "object",
        properties: { link: { type: "string", description: 'It must fit {"format":"uri"}' } },
      },
    ]);
  });

  test("a schema that is refused in any form goes in words", async () => {
    const tools = [tool("odd", { type: "object", properties: { list: { type: "array" } } })];
    const { ask, requests } = await start({
      tools,
      rule: ({ tools }) =>
        tools[0].function.parameters.properties.list &&
        refuse("Invalid schema for function 'odd': array schema missing items."),
    });
    expect((await ask()).text).toBe("ok");
    expect(requests.at(-1).body.tools[0].function.description).toContain('"list"');
  });

  test.each([
    ["tools", refuse("No endpoints found that support tool use", 404), (body) => body.tools],
    ["temperature", refuse("temperature is not supported"), (body) => body.temperature],
    ["thinking_on", refuse("Unrecognized argument: reasoning_effort"), (body) => body.reasoning_effort],
    ["tool_choice", refuse("tool_choice is not supported"), (body) => body.tool_choice === "required"],
    ["images", refuse("This model does not support images"), (body) => has(body, "image_url")],
  ])(
    "one refusal costs %s in that conversation alone, where each request says so",
    async (change, refusal, isIn) => {
      const { ask, requests, changes } = await start({
        steps: [refusal],
        profile: { settings: { temperature: 0.5, thinking: true, toolChoice: "required" } },
      });
      await ask([GOOD]);
      await ask();
      await ask([GOOD], { conversationId: "another" });
      expect(requests.map(({ body }) => Boolean(isIn(body)))).toEqual([true, false, false, true]);
      expect(changes()).toEqual([change, change]);
    },
  );

  test.each([
    "max_tokens is too large: 50000. This model supports at most 8192 completion tokens, whereas you provided 50000.",
    "max_tokens: 50000 > 8192, which is the maximum allowed number of output tokens for x",
    "`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window`",
    "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
    "Invalid 'max_output_tokens': integer above maximum value. Expected a value <= 8192, but got 50000 instead.",
    "It has a maxOutputTokens value of 50000 but the supported range is from 1 (inclusive) to 8193 (exclusive).",
    "The maximum tokens you requested exceeds the model limit of 8,192.",
  ])("%j lowers the cap to the stated maximum", async (wording) => {
    const { ask, requests } = await start({ steps: [refuse(wording)] });
    for (const maxOutputTokens of [50_000, 20_000, 100]) await ask("Go.", { settings: { maxOutputTokens } });
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([50_000, 8_192, 8_192, 100]);
  });

  test("a cap is never dropped", async () => {
    const { ask, requests } = await start({ steps: [refuse("max_tokens is too large")] });
    expect((await ask("Go.", { settings: { maxOutputTokens: 500 } })).error.kind).toBe("invalid_request");
    expect(requests).toHaveLength(1);
  });

  test("a change that does not cure its refusal is forgotten, and no other is tried", async () => {
    const refusal = refuse("temperature and thinking do not suit this image");
    const { ask, requests, changes } = await start({
      history: BUSY_HISTORY,
      profile: { settings: { thinking: true, temperature: 0.5 } },
      steps: [refusal, refusal],
    });
    expect((await ask()).error).toMatchObject({ kind: "invalid_request" });
    await ask();
    expect(changes()).toEqual([]);
    expect(requests.map(({ body }) => body.temperature)).toEqual([0.5, undefined, 0.5]);
  });

  test.each([
    [400, "The model `x` does not exist"],
    [400, "The response was filtered due to the prompt triggering the content management policy."],
    [404, "Not found"],
    [400, "Bad request"],
    [400, "This image goes against our usage policies."],
  ])("HTTP %i %j is not tried again", async (status, wording) => {
    const { ask, requests } = await start({ history: BUSY_HISTORY, rule: () => refuse(wording, status) });
    expect((await ask()).error.message).toContain(wording);
    expect(requests).toHaveLength(1);
  });

  test("one caller's bad temperature does not cost others theirs", async () => {
    const { ask, requests } = await start({
      rule: (body) => body.temperature > 1 && refuse("temperature must be at most 1"),
    });
    await ask("Go.", { settings: { temperature: 1.5 } });
    await ask("Go.", { settings: { temperature: 0.5 } });
    expect(requests.map(({ body }) => body.temperature)).toEqual([1.5, undefined, 0.5]);
  });

  test("a ban on tools is never lifted", async () => {
    const { ask } = await start({
      rule: (body) => body.tool_choice === "none" && refuse("tool_choice is not supported"),
    });
    expect((await ask("Go.", { settings: { toolChoice: "none" } })).error).toMatchObject({
      kind: "invalid_request",
    });
  });
});

test("a provider of one's own can take the rules", async () => {
  const sendMessage = async (_, { settings }) => {
    if (settings.thinking)
      throw new ProviderError("This model does not support thinking.", { kind: "invalid_request" });
    return {
      content: [{ type: "text", text: "ok" }],
      model: "m",
      stopReason: "end_turn",
      usage: { inputTokens: 1, outputTokens: 1 },
    };
  };
  const logger = { warn() {}, child() {} };
  const runtime = await createRuntime({
    logger,
    profiles: {
      main: {
        provider: withVendorRules({ name: "own", model: "m", sendMessage }),
        settings: { thinking: true },
      },
    },
  });
  expect((await runtime.send({ prompt: "Go." }).result).text).toBe("ok");
  await runtime.close();
});
