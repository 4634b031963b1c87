import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { fromAiSdk } from "@vellumai/provider-ai-sdk";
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
} from "./server.fixture.js";

const viaAiSdk = (_, { baseUrl }) =>
  fromAiSdk(createOpenAICompatible({ name: "local", baseURL: baseUrl })("x"));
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

  test.each(["Could not process image", "Bad request"])(
    "one image refused as %j costs only that image, in this turn and later ones",
    async (wording) => {
      const { ask, requests, refused, events, runtime } = await start({
        rule: (body) => has(body, BAD.source.data) && refuse(wording),
      });
      expect((await ask([BAD, GOOD])).text).toBe("ok");
      const refusals = refused.length;
      expect((await ask([WORSE])).text).toBe("ok");
      expect(refused).toHaveLength(refusals);
      expect([GOOD, BAD, WORSE].map(({ source }) => has(requests.at(-1).body, source.data))).toEqual([
        true,
        false,
        true,
      ]);
      expect(events.filter(({ type }) => type === "request_adapted")).toMatchObject([
        { profile: "main", changes: ["media"], error: { message: expect.stringContaining(wording) } },
      ]);
      expect(has(await runtime.conversations.history("c"), BAD.source.data)).toBe(true);
    },
  );

  test("a refused image deep in a conversation's past, or inside a result, is found", async () => {
    const later = [4, 5, 6, 7].flatMap((width) => [assistant("And?"), user(image(width))]);
    const history = [
      user("hi"),
      assistant(call("a")),
      user(result("a", { contentBlocks: [BAD] })),
      ...later,
      assistant("And?"),
    ];
    const { ask, requests } = await start({
      history,
      rule: (body) => has(body, BAD.source.data) && refuse("Invalid image"),
    });
    expect((await ask([GOOD])).text).toBe("ok");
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
      { type: "object", properties: { link: { type: "string", description: '{"format":"uri"}' } } },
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
    ["thinking_on", (body) => body.reasoning_effort],
    ["temperature", (body) => body.temperature],
    ["replayed_reasoning", (body) => has(body, "Hm.")],
    ["media", (body) => has(body, "image_url")],
    [
      "role_order",
      ({ messages }) => messages.some(({ role }, at) => role === "user" && messages[at - 1]?.role === "tool"),
    ],
    ["call_ids", (body) => has(body, "toolu_01A")],
    ["tool_schema", (_, { raw }) => raw.includes('"format":')],
  ])(
    "a refusal that gives no reason is traced to %s, and nothing else is given up",
    async (change, breaks) => {
      let id = 1_000_000;
      const { ask, changes } = await start({
        history: BUSY_HISTORY,
        tools: [tool("look", { type: "object", properties: { link: { type: "string", format: "uri" } } })],
        profile: { settings: { thinking: true, temperature: 0.5 } },
        rule: (...request) => breaks(...request) && refuse(`Bad request (req_${id++})`),
      });
      expect((await ask()).text).toBe("ok");
      expect(changes()).toEqual([change]);
    },
  );

  test("two objections behind one message are both met", async () => {
    const { ask } = await start({
      history: BUSY_HISTORY,
      rule: (body) => (has(body, "Hm.") || has(body, "toolu_01A")) && refuse("Bad request"),
    });
    expect((await ask()).text).toBe("ok");
  });

  test("a server that refuses everything gets a bounded number of tries, and teaches nothing", async () => {
    let isBroken = true;
    let count = 0;
    const rule = () => isBroken && refuse(`No, for reason ${count++}`);
    const { ask, requests, changes } = await start({
      history: BUSY_HISTORY,
      profile: { settings: { thinking: true, temperature: 0.5 } },
      rule,
    });
    expect((await ask([BAD, WORSE])).error).toMatchObject({ kind: "invalid_request" });
    expect(requests.length).toBeLessThanOrEqual(11);
    isBroken = false;
    await ask();
    expect(changes()).toEqual([]);
    expect(requests.at(-1).body).toMatchObject({ temperature: 0.5, reasoning_effort: "medium" });
  });

  test.each([
    [400, "The model `x` does not exist"],
    [400, "The response was filtered due to the prompt triggering the content management policy."],
    [404, "Not found"],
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

test("a provider of one's own is adapted for too", async () => {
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
    profiles: { main: { provider: { name: "own", model: "m", sendMessage }, settings: { thinking: true } } },
  });
  expect((await runtime.send({ prompt: "Go." }).result).text).toBe("ok");
  await runtime.close();
});
