// Each server enforces one vendor's rule, in that vendor's words.
import { rulesFor } from "@vellumai/provider-kit";
import { describe, expect, test } from "vitest";
import { httpProvider } from "./index.js";
import {
  assistant,
  call,
  caller,
  chatEvents,
  EVENTS,
  image,
  LOOK,
  media,
  refuse,
  result,
  sse,
  startRuntime,
  thinking,
  tool,
  user,
  viaAiSdk,
} from "./server.fixture.js";

const has = (value, text) => JSON.stringify(value).includes(text);
const SUMMARISABLE = [user("a ".repeat(400)), assistant("b ".repeat(400)), user("c"), assistant("d")];
const ROUND = [user("hi"), assistant(call("toolu_01A")), user(result("toolu_01A")), assistant("done")];
const UNION = {
  type: "object",
  oneOf: [
    { properties: { kind: { const: "id" }, id: { type: "integer" } }, required: ["kind", "id"] },
    { properties: { kind: { const: "name" }, name: { type: "string" } }, required: ["kind", "name"] },
  ],
};

/** Runs a turn, and checks that it ended well with no request refused. */
async function rightAtOnce(model, { prompt, ...setup }) {
  const started = await startRuntime(model, setup);
  expect(await started.ask(prompt)).toMatchObject({ exitReason: "no_tool_calls", text: "ok" });
  expect(started.refused).toEqual([]);
  return { ...started, body: started.requests.at(-1).body };
}

/** The same rule on a server that we know nothing of: it refuses at first, and never again. */
async function learned(change, { prompt, ...setup }) {
  const { ask, refused, changes } = await startRuntime("openai-compatible/unheard-of", setup);
  expect(await ask(prompt)).toMatchObject({ exitReason: "no_tool_calls", text: "ok" });
  const refusals = refused.length;
  expect(await ask(prompt)).toMatchObject({ exitReason: "no_tool_calls", text: "ok" });
  expect([...new Set(changes())]).toEqual([change].flat());
  expect(refused).toHaveLength(refusals);
}

describe("Anthropic", () => {
  const MODEL = "anthropic/claude-sonnet-4-6";

  test("a union at a schema's root is restated, and still enforced", async () => {
    const rule = ({ tools }) =>
      tools.some(({ input_schema }) => input_schema.oneOf) &&
      refuse(
        "tools.0.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level",
      );
    const steps = [{ call: { id: "a", name: "find", args: '{"kind":"id","name":"x"}' } }];
    const { body } = await rightAtOnce(MODEL, { rule, steps, tools: [tool("find", UNION)] });
    expect(Object.keys(body.tools[0].input_schema.properties)).toEqual(["kind", "id", "name"]);
    expect(body.messages.at(-1).content[0]).toMatchObject({ is_error: true });
  });

  test.each([
    ["8,000 pixels", image(8_001)],
    ["5 MB", image(10, 4 * 1024 * 1024)],
  ])("an image over %s is described, and one within the limits is sent", async (_, large) => {
    const rule = (body) =>
      has(body, large.source.data) &&
      refuse("messages.0.content.0.image.source.base64: image exceeds the maximum");
    const { body } = await rightAtOnce(MODEL, { rule, prompt: [large, image(8_000)] });
    expect(body.messages[0].content).toMatchObject([
      { text: expect.stringContaining("cannot be shown") },
      { type: "image" },
    ]);
  });

  test("a 400 about usage limits is spent credit", async () => {
    const rule = () =>
      refuse("You have reached your specified API usage limits. You will regain access on 2027-02-01.", 400, {
        type: "invalid_request_error",
      });
    const { ask, requests } = await startRuntime(MODEL, { rule });
    expect((await ask()).error).toMatchObject({ kind: "auth" });
    expect(requests).toHaveLength(1);
  });

  test.each(["claude-sonnet-5-5", "claude-fable-5-1"])(
    "%s gets no temperature, budget, forced tool or thinking turned off",
    async (model) => {
      const rule = (body) =>
        (body.temperature !== undefined ||
          /enabled|disabled/.test(body.thinking?.type) ||
          body.tool_choice) &&
        refuse("Not supported for this model.");
      for (const thinking of [false, { budgetTokens: 2_000 }]) {
        await rightAtOnce(`anthropic/${model}`, {
          rule,
          profile: { settings: { temperature: 0, thinking, toolChoice: "required" } },
        });
      }
    },
  );

  test("thinking waits for the next turn if another model opened this one's tool round", async () => {
    const rule = ({ thinking, messages }) =>
      thinking &&
      messages.at(-1).content[0].type === "tool_result" &&
      refuse(
        "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`. When `thinking` is enabled, a final `assistant` message must start with a thinking block.",
      );
    const { ask, requests } = await startRuntime(MODEL, {
      rule,
      steps: [LOOK],
      profile: { settings: { thinking: true } },
    });
    expect((await ask()).text).toBe("ok");
    await ask();
    expect(requests.map(({ body }) => body.thinking?.type)).toEqual([
      "enabled",
      "enabled",
      undefined,
      "enabled",
    ]);
  });
});

describe("OpenAI", () => {
  test.each([
    ["openai/gpt-5.6-sol", undefined, "https://api.openai.com/v1/responses"],
    ["openai/gpt-5.6-sol", "https://eu.api.openai.com/v1", "https://eu.api.openai.com/v1/responses"],
    ["openai/gpt-4.1", "http://127.0.0.1/v1/", "http://127.0.0.1/v1/chat/completions"],
    [
      "openai-responses/x",
      "http://127.0.0.1/openai?api-version=1",
      "http://127.0.0.1/openai/responses?api-version=1",
    ],
  ])("%s at %s goes to %s", async (model, baseUrl, expected) => {
    const urls = [];
    const fetch = async (url) => {
      urls.push(url);
      return new Response(sse(EVENTS[url.includes("responses") ? "responses" : "chat"]({ text: "ok" })));
    };
    await caller(httpProvider(model, { baseUrl, apiKey: "k", fetch })).send();
    expect(urls).toEqual([expected]);
  });

  test("a gateway that refuses tools on Chat Completions is asked on Responses from then on", () =>
    learned("responses_api", {
      steps: [LOOK],
      rule: (body, { url }) =>
        url.includes("chat") &&
        body.tools &&
        refuse(
          "Function tools with reasoning_effort are not supported for gpt-5.6-sol in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        ),
    }));

  test("a gateway that wants the cap under its newer name gets it there", () =>
    learned("max_completion_tokens", {
      profile: { settings: { maxOutputTokens: 99 } },
      rule: (body) =>
        body.max_completion_tokens !== 99 &&
        refuse("Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    }));

  test("tools on Responses are not strict, and nothing is stored", async () => {
    const rule = ({ tools }) =>
      tools.some(({ strict }) => strict !== false) &&
      refuse("'required' is required to be supplied and to be an array including every key in properties.");
    expect((await rightAtOnce("openai-responses/gpt-5.6-sol", { rule, steps: [LOOK] })).body.store).toBe(
      false,
    );
  });

  test.each(["openai/gpt-4o", "openai/gpt-4.1", "openai-responses/gpt-4.1"])(
    "%s gets no reasoning setting",
    async (model) => {
      const rule = (body) =>
        (body.reasoning_effort || body.reasoning || body.include) &&
        refuse("Unrecognized request argument supplied: reasoning_effort");
      for (const thinking of [true, false])
        await rightAtOnce(model, { rule, profile: { settings: { thinking } } });
    },
  );

  test("a reasoning model gets no temperature and no max_tokens", async () => {
    const rule = (body) => (body.max_tokens || body.temperature) && refuse("Unsupported parameter");
    const { body } = await rightAtOnce("openai/gpt-5.4", {
      rule,
      profile: { settings: { temperature: 0.2, maxOutputTokens: 99 } },
    });
    expect(body.max_completion_tokens).toBe(99);
  });

  test("tools go in one order, however they were registered", async () => {
    const sent = async (names) =>
      (await rightAtOnce("openai-responses/gpt-5.4", { tools: names.map((name) => tool(name)) })).requests[0]
        .raw;
    expect(await sent(["b", "a", "c"])).toBe(await sent(["c", "b", "a"]));
  });

  test("reasoning that another account encrypted is left out", async () => {
    const foreign = {
      ...thinking(""),
      providerMetadata: { openai: { itemId: "rs_1", reasoningEncryptedContent: "theirs" } },
    };
    const rule = (body) =>
      has(body, "theirs") && refuse("The encrypted content for item rs_1 could not be verified.");
    const { ask, changes } = await startRuntime("openai-responses/gpt-5.4", {
      rule,
      history: [user("hi"), assistant(foreign, "hello")],
    });
    expect((await ask()).text).toBe("ok");
    expect(changes()).toEqual(["vendor_data"]);
  });
});

describe("Gemini", () => {
  const mustThink = (body) =>
    body.reasoning_effort === "none" && {
      status: 400,
      body: [
        {
          error: {
            code: 400,
            message: "Budget 0 is invalid. This model only works in thinking mode.",
            status: "INVALID_ARGUMENT",
          },
        },
      ],
    };

  test.each([
    ["google/gemini-2.5-pro", 0],
    ["openai-compatible/unheard-of", 1],
  ])("%s writes a summary though it cannot stop thinking", async (model, refusals) => {
    const { runtime, refused } = await startRuntime(model, {
      rule: mustThink,
      history: SUMMARISABLE,
    });
    await runtime.conversations.compact("c");
    expect(JSON.stringify(await runtime.conversations.history("c"))).toContain("context_summary");
    expect(refused).toHaveLength(refusals);
  });

  test("a call goes back with its signature, and another model's with the placeholder", async () => {
    const signatureOf = ({ tool_calls }) => tool_calls[0].extra_content?.google.thought_signature;
    const rule = ({ messages }) =>
      messages.some((message) => message.tool_calls && !signatureOf(message)) &&
      refuse("Function call is missing a thought_signature in functionCall parts.");
    const signed = {
      id: "a",
      function: { name: "look", arguments: "{}" },
      extra_content: { google: { thought_signature: "sig" } },
    };
    const { body } = await rightAtOnce("google/gemini-3.5-flash", {
      rule,
      history: ROUND,
      steps: [chatEvents([{ tool_calls: [signed] }])],
    });
    expect(body.messages.filter(({ tool_calls }) => tool_calls).map(signatureOf)).toEqual([
      "skip_thought_signature_validator",
      "sig",
    ]);
  });
});

describe("OpenRouter", () => {
  const MODEL = "openrouter/anthropic/claude-sonnet-4.6";

  test("reasoning_details go back whole", async () => {
    const detail = (more) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...more });
    const sealed = { type: "reasoning.encrypted", data: "opaque", index: 1 };
    const deltas = [
      { reasoning: "Let me ", reasoning_details: [detail({ text: "Let me " })] },
      { reasoning: "look.", reasoning_details: [detail({ text: "look.", signature: null })] },
      { reasoning_details: [detail({ signature: "sig" }), sealed] },
      { tool_calls: [{ index: 0, id: "a", function: { name: "look", arguments: "{}" } }] },
    ];
    const rule = ({ messages }) =>
      messages.some((message) => message.tool_calls && !message.reasoning_details) &&
      refuse("Reasoning details must be preserved.");
    const { body } = await rightAtOnce(MODEL, { rule, steps: [chatEvents(deltas, "tool_calls")] });
    expect(body.messages[1].reasoning_details).toEqual([
      detail({ text: "Let me look.", signature: "sig" }),
      sealed,
    ]);
  });

  test("the upstream error is read and shown", async () => {
    const raw = JSON.stringify({
      type: "error",
      error: { type: "invalid_request_error", message: "prompt is too long: 90000 tokens > 64000 maximum" },
    });
    const { ask } = await startRuntime(MODEL, {
      rule: () => refuse("Provider returned error", 400, { code: 400, metadata: { raw } }),
    });
    expect((await ask()).error).toMatchObject({
      kind: "context_overflow",
      message: expect.stringContaining("64000 maximum"),
    });
  });

  test("Claude gets cache breakpoints, and other models get none", async () => {
    const marks = async (model) =>
      (await rightAtOnce(model, { steps: [LOOK], systemPrompt: "Help." })).body.messages.map((message) =>
        has(message, "cache_control"),
      );
    expect(await marks(MODEL)).toEqual([true, true, false, true]);
    expect(await marks("openrouter/qwen/qwen3")).not.toContain(true);
  });

  test("a call costs what it says that it billed", async () => {
    const { ask } = await startRuntime(MODEL, {
      steps: [
        chatEvents([{ content: "ok" }], "stop", { prompt_tokens: 1, completion_tokens: 1, cost: 0.25 }),
      ],
    });
    expect((await ask()).usage.costUsd).toBe(0.25);
  });
});

describe("Mistral", () => {
  const rule = ({ messages }) => {
    if (messages.some(({ role }, at) => role === "user" && messages[at - 1]?.role === "tool")) {
      return {
        status: 400,
        body: {
          object: "error",
          message: "Unexpected role 'user' after role 'tool'",
          type: "invalid_request_message_order",
        },
      };
    }
    const id = messages.map((message) => message.tool_call_id).find((id) => id && !/^[a-z\d]{9}$/i.test(id));
    return id && refuse(`Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
  };
  const history = [
    user("hi"),
    assistant(call("toolu_01A")),
    user(result("toolu_01A", { contentBlocks: [image()] }), "And this."),
  ];

  test.each(["mistral/mistral-large-latest", "openai-compatible/devstral-small"])(
    "%s gets no user message after a result, and ids of nine characters",
    async (model) => {
      const { body } = await rightAtOnce(model, { rule, history });
      expect(body.messages[1].tool_calls[0].id).toBe(body.messages[2].tool_call_id);
      expect(has(body, "image_url") && has(body, "And this.")).toBe(true);
    },
  );

  test("an unknown server teaches both rules", () => learned(["role_order", "call_ids"], { rule, history }));

  const noExtras = (body) =>
    body.stream_options && {
      status: 422,
      body: {
        object: "error",
        message: {
          detail: [
            {
              type: "extra_forbidden",
              loc: ["body", "stream_options"],
              msg: "Extra inputs are not permitted",
            },
          ],
        },
      },
    };
  test("it is not sent stream_options", () =>
    rightAtOnce("mistral/mistral-small-latest", { rule: noExtras }));
  test("an unknown server teaches that", () => learned("stream_options", { rule: noExtras }));
});

describe("Groq and Cerebras", () => {
  const steps = [
    chatEvents(
      [
        { reasoning: "Hm." },
        { tool_calls: [{ index: 0, id: "a", function: { name: "look", arguments: "{}" } }] },
      ],
      "tool_calls",
    ),
  ];
  const rule = (body) =>
    has(body, "Hm.") &&
    refuse(
      "'messages.1' : for 'role:assistant' the following must be satisfied[('messages.1' : property 'reasoning' is unsupported)]",
    );

  test("reasoning does not go back", () => rightAtOnce("groq/openai/gpt-oss-120b", { rule, steps }));
  test("an unknown server teaches that", () => learned("replayed_reasoning", { rule, steps }));

  test("Cerebras is known by its address", () => {
    expect(rulesFor("openai-compatible", "x", "api.cerebras.ai").changes).toContain("replayed_reasoning");
  });

  test.each([413, 429])(
    "a request larger than a minute's allowance (%i) is compacted, not waited for",
    async (status) => {
      const tooLarge = refuse(
        "Request too large for model `x` on tokens per minute (TPM): Limit 12000, Requested 14137, please reduce your message size and try again.",
        status,
        { code: "rate_limit_exceeded" },
      );
      const { ask, events } = await startRuntime("groq/x", { steps: [tooLarge], history: SUMMARISABLE });
      expect((await ask()).text).toBe("ok");
      expect(events.find(({ type }) => type === "compacted")).toMatchObject({ trigger: "overflow" });
    },
  );
});

describe("Kimi and DeepSeek", () => {
  const needsReasoning = ({ messages }) =>
    messages.some((message) => message.tool_calls && !message.reasoning_content) &&
    refuse("thinking is enabled but reasoning_content is missing in assistant tool call message at index 1");

  test("Kimi gets its own call ids back, which listeners never see", async () => {
    const steps = [{ call: { ...LOOK.call, id: "functions.look:0" } }];
    const rule = ({ messages }) =>
      messages.some(({ role, tool_call_id }) => role === "tool" && tool_call_id !== "functions.look:0") &&
      refuse("tool_call_id is not found");
    const { body, events } = await rightAtOnce("openai-compatible/kimi-k2", { rule, steps });
    expect(body.messages[1].tool_calls[0].id).toBe("functions.look:0");
    expect(events.find(({ type }) => type === "tool_input_delta").toolUseId).toBe(
      events.find(({ type }) => type === "tool_call").call.id,
    );
  });

  test.each(["deepseek/deepseek-v4-pro", "openai-compatible/kimi-k2"])(
    "%s gets reasoning with every call",
    (model) => rightAtOnce(model, { rule: needsReasoning, history: ROUND }),
  );
  test("an unknown server teaches that", () =>
    learned("missing_reasoning", { rule: needsReasoning, history: ROUND }));

  const noImages = (body) =>
    has(body, "image_url") &&
    refuse(
      "Failed to deserialize the JSON body into the target type: messages[0]: unknown variant `image_url`, expected `text`",
    );
  const prompt = [{ type: "text", text: "See." }, image()];
  test("DeepSeek is told of an image in words", async () => {
    expect(
      has((await rightAtOnce("deepseek/deepseek-chat", { rule: noImages, prompt })).body, "cannot be shown"),
    ).toBe(true);
  });
  test("so is a profile without vision", () =>
    rightAtOnce("openai-compatible/x", { rule: noImages, prompt, profile: { supportsVision: false } }));
  test("an unknown server teaches that it has none", () => learned("images", { rule: noImages, prompt }));
});

test("xAI's reasoning counts as output", async () => {
  const { ask } = await startRuntime("xai/grok-4.3", {
    steps: [
      chatEvents([{ content: "ok" }], "stop", { prompt_tokens: 12, completion_tokens: 2, total_tokens: 354 }),
    ],
  });
  expect((await ask()).usage).toMatchObject({ inputTokens: 12, outputTokens: 342 });
});

describe("local servers", () => {
  test("a schema has no pattern or length that a grammar cannot hold, though both are enforced", async () => {
    const properties = {
      pattern: { type: "string", pattern: "\\S", maxLength: 2_000 },
      code: { type: "string", pattern: "^[A-Z]+$", maxLength: 9 },
    };
    const rule = (_, { raw }) =>
      /[^\\]"pattern":"\\|"maxLength":2000/.test(raw) &&
      refuse("Failed to initialize samplers: failed to parse grammar");
    const steps = [{ call: { id: "a", name: "find", args: '{"pattern":" "}' } }];
    const { body } = await rightAtOnce("openai-compatible/qwen3", {
      rule,
      steps,
      tools: [tool("find", { type: "object", properties })],
    });
    expect(body.tools[0].function.parameters.properties).toEqual({
      code: properties.code,
      pattern: { type: "string", description: expect.stringContaining("2000") },
    });
    expect(body.messages.at(-1).content).toMatch(/^Not run/);
  });

  test("a tool that is chosen by name becomes the only one, and is required", async () => {
    const { body } = await rightAtOnce("openai-compatible/qwen3", {
      tools: [tool("look"), tool("find")],
      profile: { settings: { toolChoice: { name: "find" } } },
    });
    expect(body).toMatchObject({ tool_choice: "required", tools: [{ function: { name: "find" } }] });
  });

  test("on Responses, an earlier reply says what type it is, and one that fills its cap counts as cut", async () => {
    const events = EVENTS.responses({ text: "Once" });
    events.at(-1).response.usage.output_tokens = 20;
    const { ask } = await startRuntime("openai-responses/x", {
      history: ROUND,
      steps: [events],
      rule: ({ input }) =>
        input.some(({ role, type }) => role === "assistant" && !type) &&
        refuse("Cannot determine type of 'item'"),
    });
    expect((await ask("Go.", { settings: { maxOutputTokens: 20 } })).exitReason).toBe("max_tokens_reached");
  });

  test("a model that takes no tools is asked without them", () =>
    learned("tools", {
      rule: (body) => body.tools && refuse("registry.ollama.ai/library/gemma3:latest does not support tools"),
    }));

  test("a template with no system role gets the prompt in the first message", () =>
    learned("system_role", {
      systemPrompt: "Help.",
      rule: (body) =>
        (body.messages[0].role === "system" || !has(body, "Help.")) && refuse("System role not supported"),
    }));

  test("a server that takes only plain text gets a message's parts joined", () =>
    learned("text_parts", {
      prompt: user("a", "b").content,
      rule: ({ messages }) =>
        messages.some(({ content }) => Array.isArray(content)) &&
        refuse("messages[0].content must be a string"),
    }));
});

describe("Ollama", () => {
  const json = (body) => ({ status: 200, body });
  const LONG = Array.from({ length: 20 }, (_, at) => (at % 2 ? assistant : user)("word ".repeat(400)));

  function ollama({ window, parameters = "", isLoaded = false }) {
    return (_, { url }) => {
      if (url === "/api/ps")
        return json({
          models: isLoaded
            ? [
                { name: "other:7b", context_length: 99_999 },
                { name: "qwen3:latest", context_length: window },
              ]
            : [],
        });
      if (url === "/api/show") return json({ parameters, model_info: { "qwen3.context_length": 40_960 } });
      if (url !== "/api/generate") return undefined;
      isLoaded = true;
      return json({ done_reason: "load" });
    };
  }

  test.each([
    ["is loaded", { window: 6_000, isLoaded: true }],
    ["has to be loaded", { window: 6_000 }],
    ["has num_ctx", { parameters: "stop x\nnum_ctx                        6000" }],
  ])("nothing longer than the real window is sent to a model that %s", async (_, state) => {
    const { ask, requests, events } = await startRuntime("ollama/qwen3", {
      rule: ollama(state),
      history: LONG,
    });
    expect((await ask()).text).toBe("ok");
    expect(events.some(({ type }) => type === "compacted")).toBe(true);
    expect(Math.max(...requests.map(({ raw }) => raw.length / 4))).toBeLessThan(6_000);
  });

  test("a gateway without Ollama's own API is used all the same, and asked once", async () => {
    const rule = (_, { url }) => url.startsWith("/api") && { status: 404, body: "404 page not found" };
    const { ask, requests } = await startRuntime("ollama/qwen3", { rule, history: LONG, steps: [LOOK] });
    expect((await ask()).text).toBe("ok");
    expect(requests.map(({ url }) => url)).toEqual([
      "/api/ps",
      "/api/show",
      "/v1/chat/completions",
      "/v1/chat/completions",
    ]);
  });
});

describe("overflow", () => {
  const HALF_FULL = Array.from({ length: 24 }, (_, at) => (at % 2 ? assistant : user)("word ".repeat(400)));

  test.each([
    "prompt is too long: 213462 tokens > 8192 maximum",
    "input length and `max_tokens` exceed context limit: 7000 + 4000 > 8192, decrease input length or `max_tokens` and try again",
    "This model's maximum context length is 8192 tokens. However, your messages resulted in 20000 tokens.",
    "Input tokens exceed the configured limit of 8192 tokens. Your messages resulted in 20000 tokens.",
    "Requested token count exceeds the model's maximum context length of 8,192 tokens",
    "The input token count (20000) exceeds the maximum number of tokens allowed (8192).",
    "This model's maximum prompt length is 8192 but the request contains 20000 tokens.",
    "The input (20000 tokens) is longer than the model's context length (8192 tokens).",
    "Input length (20000) exceeds model's maximum context length (8192).",
    "prompt token count of 20000 exceeds the limit of 8192",
    "Invalid request: Your request exceeded model token limit: 8192 (requested: 20000)",
    "Prompt contains 20000 tokens and 0 draft tokens, too large for model with 8192 maximum context length",
    "Please reduce the length of the messages or completion. Current length is 20000 while limit is 8192",
    "Range of input length should be [1, 8192]",
    "`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 20000 `inputs` tokens",
    "request (20000 tokens) exceeds the available context size (8192 tokens), try increasing it",
    "Trying to keep the first 20000 tokens when context the overflows. However, the model is loaded with context length of only 8192 tokens, which is not enough.",
    "Cannot truncate prompt with n_keep (20000) >= n_ctx (8192)",
    "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 20000 >= n_ctx: 8192).",
    "Reached context length of 8192 tokens with model (arch: qwen3vlmoe) that does not currently support mid-generation context overflow.",
    "Request too large on tokens per minute (TPM): Limit 8192, Requested 14137",
    {
      message: "the request exceeds the available context size",
      type: "exceed_context_size_error",
      n_prompt_tokens: 20_000,
      n_ctx: 8_192,
    },
  ])("%j teaches the window, so that the next conversation is compacted in time", async (wording) => {
    const refusal = typeof wording === "string" ? refuse(wording) : refuse("", 400, wording);
    const { ask, runtime, refused } = await startRuntime("openai-compatible/x", {
      history: HALF_FULL,
      rule: (_, { raw }) => raw.length / 4 > 8_192 && refusal,
    });
    expect((await ask()).text).toBe("ok");
    await runtime.conversations.create({ id: "next", messages: HALF_FULL });
    expect((await ask("Go.", { conversationId: "next" })).text).toBe("ok");
    expect(refused).toHaveLength(1);
  });

  test.each([
    ["in a stream", [{ error: { message: "Context size has been exceeded." } }]],
    ["with status 200", { status: 200, body: { error: "Context size has been exceeded." } }],
    [
      "as a named event",
      (response) => response.end('event: error\ndata: {"message":"context window exceeds limit"}\n\n'),
    ],
    [
      "in a field of its own",
      (response) =>
        response.end('error: {"code":400,"message":"the request exceeds the available context size"}\n\n'),
    ],
    ["with no body", { status: 413, body: "" }],
  ])("is recognised %s", async (_, step) => {
    const { ask, events } = await startRuntime("openai-compatible/x", {
      steps: [step],
      history: SUMMARISABLE,
    });
    expect((await ask()).text).toBe("ok");
    expect(events.find(({ type }) => type === "compacted")).toMatchObject({ trigger: "overflow" });
  });
});

describe.each([httpProvider, viaAiSdk])("what a model cannot take, through %o", (provider) => {
  const [claude, gpt] = ["anthropic/claude-sonnet-4-6", "openai-responses/gpt-5.2"];
  test.each([
    [claude, { thinking: true, temperature: 0.2, toolChoice: "required" }, ["temperature", "tool_choice"]],
    [claude, { thinking: true, toolChoice: "auto" }, []],
    [claude, { temperature: 1.5 }, ["temperature"]],
    [claude, { temperature: 0.2, toolChoice: "required" }, []],
    [gpt, { temperature: 0.2 }, ["temperature"]],
    [gpt, { temperature: 0.2, thinking: false }, []],
    ["openai-responses/o3", { temperature: 0.2, thinking: false }, ["thinking_off", "temperature"]],
  ])("%s with %j announces %j each time", async (model, settings, lost) => {
    const { ask, changes, requests } = await startRuntime(model, { provider, profile: { settings } });
    await ask();
    await ask();
    expect(changes()).toEqual([...lost, ...lost]);
    const { temperature, tool_choice } = requests[1].body;
    expect(temperature).toBe(lost.includes("temperature") ? undefined : settings.temperature);
    expect(tool_choice?.type === "any").toBe(settings.toolChoice === "required" && lost.length === 0);
  });

  test.each([
    ["an image that is too wide", image(9_000), ["media"]],
    ["a sound", media("file", "audio/wav", [0, 1, 2]), ["media"]],
    ["a text file", media("file", "text/plain", "Hi"), []],
    ["an image", image(), []],
  ])("%s is announced only if it is left out", async (_, block, lost) => {
    const { ask, changes } = await startRuntime(claude, { provider });
    await ask([block]);
    await ask();
    expect(changes()).toEqual([...lost, ...lost]);
  });
});

test.each([
  [8, { timings: {} }, ["tools"]],
  [80, { timings: {} }, []],
  [8, {}, []],
])(
  "llama.cpp's dropping of tools shows in a prompt of %i tokens with %j: %j",
  async (prompt_tokens, more, lost) => {
    const choices = [{ delta: { content: "Hi" }, finish_reason: "stop" }];
    const steps = [[{ choices, usage: { prompt_tokens }, ...more }]];
    const { ask, changes } = await startRuntime("openai-compatible/local", { steps });
    expect([(await ask()).text, changes()]).toEqual(["Hi", lost]);
  },
);
