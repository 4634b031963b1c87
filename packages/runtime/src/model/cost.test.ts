import { scriptedProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { ProviderError } from "../index.js";
import { never, plugin, start, text, tool, toolCall } from "../runtime.fixture.js";

const price = { input: 2, output: 10 };
/** Costs $3 at `price`. */
const usage = { inputTokens: 1_000_000, outputTokens: 100_000 };
const costly = (block, more = {}) => ({ content: [block], usage: { ...usage, ...more } });
const priced = (script, options = {}) =>
  start([], { profiles: { main: { provider: scriptedProvider(script), price } }, ...options });
const listed = (script, vendor, model) => ({ ...scriptedProvider(script, { model }), vendor });
const delegate = tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Look" }));

describe("a call's cost", () => {
  test("comes from the profile's price, with cached tokens at their own", async () => {
    const provider = listed(
      [costly(text("Hi"), { cacheReadTokens: 500_000, cacheWriteTokens: 250_000 })],
      "openai",
      "gpt-4o",
    );
    const { ask, seen } = await start([], {
      profiles: { main: { provider, price: { ...price, cacheRead: 0.2 } } },
    });
    expect([(await ask()).usage.costUsd, seen("model_call")[0].usage.costUsd]).toEqual([2.1, 2.1]);
  });

  test("or from the vendor's own figure, or the catalogue", async () => {
    const script = [costly(text("Hi"), { costUsd: 7 }), costly(text("Hi"))];
    const { ask } = await start(listed(script, "openai", "gpt-4o-2024-08-06"));
    expect([(await ask()).usage.costUsd, (await ask()).usage.costUsd]).toEqual([7, 3.5]);
  });

  test.each([
    [undefined, "gpt-4o"],
    ["ollama", "gpt-4o"],
    ["openai", "my-own-model"],
  ])("is absent for the vendor %s and the model %s", async (vendor, model) => {
    expect((await (await start(listed(["Hi"], vendor, model))).ask()).usage).not.toHaveProperty("costUsd");
  });

  test("is estimated if a model with a price reports no tokens", async () => {
    const { ask } = await priced([costly(text("word ".repeat(80)), { inputTokens: 0, outputTokens: 0 })]);
    const { usage } = await ask();
    expect(usage).toMatchObject({ isEstimated: true, outputTokens: 104 });
    expect(usage.costUsd).toBeGreaterThan(0.001);
  });
});

describe("a turn's cost", () => {
  test("includes its subagent, and each run's stop hook has only its own", async () => {
    const runs = [];
    const { ask } = await priced(
      [costly(toolCall("delegate")), costly(text("Found")), costly(text("Done"))],
      {
        tools: [delegate],
        plugins: [plugin("meter", { stop: ({ usage }) => void runs.push(usage.costUsd) })],
      },
    );
    expect([(await ask()).usage.costUsd, runs]).toEqual([9, [3, 6]]);
  });

  test("is absent if a part of it is unknown", async () => {
    const profiles = {
      main: { provider: scriptedProvider([toolCall("t"), "Done"]), price },
      other: { provider: scriptedProvider([toolCall("t")]) },
    };
    const routes = [null, "other", null];
    const router = plugin("router", { "pre-model-call": () => ({ modelProfile: routes.shift() }) });
    const { ask } = await start([], { profiles, plugins: [router], tools: [tool("t")] });
    const result = await ask();
    expect([result.text, "costUsd" in result.usage]).toEqual(["Done", false]);
  });

  test.each([
    ["its own calls", [costly(toolCall("t")), costly(toolCall("t"))]],
    ["a subagent's", [costly(toolCall("delegate")), costly(toolCall("t"))]],
  ])("ends it at the limit, counting %s, and the next turn starts from nothing", async (_, script) => {
    const { ask } = await priced([...script, "Fine"], {
      tools: [tool("t"), delegate],
      limits: { maxTurnCostUsd: 5 },
    });
    expect(await ask()).toMatchObject({
      exitReason: "cost_limit_reached",
      error: { code: "cost_limit_reached" },
      usage: { costUsd: 6 },
    });
    expect((await ask()).text).toBe("Fine");
  });

  test("cannot be limited for a model with no price", async () => {
    await expect(start([], { limits: { maxTurnCostUsd: 1 } })).rejects.toThrow(/profiles\.main\.price/);
  });
});

describe("a call that never finishes", () => {
  const reported = { type: "usage", usage: { inputTokens: 50_000, outputTokens: 0 } };

  test.each([
    ["what the vendor had reported", [reported], { inputTokens: 50_000, outputTokens: 0, costUsd: 0.1 }],
    [
      "that and an estimate of what came after",
      [reported, { type: "text_delta", text: "four".repeat(100) }],
      { inputTokens: 50_000, outputTokens: 100, costUsd: 0.101, isEstimated: true },
    ],
    ["an estimate", [], { inputTokens: 1_004, outputTokens: 0, costUsd: 0.002008, isEstimated: true }],
  ])("counts %s when cancelled, for every meter", async (_, events, expected) => {
    const controller = new AbortController();
    const metered = [];
    const instrument = async ({ type }, next) => type === "model" && metered.push((await next()).usage);
    const reply = (_, { onEvent }) => {
      for (const event of events) onEvent(event);
      controller.abort();
      return never();
    };
    const meter = plugin("meter", { stop: ({ usage }) => void metered.push(usage) }, { instrument });
    const { ask, seen } = await priced([reply], { plugins: [meter] });
    const result = await ask("four".repeat(1_000), { signal: controller.signal });
    expect([result.usage, ...metered]).toEqual([expected, expected, expected]);
    expect(seen("model_call")).toMatchObject([{ usage: expected, isIncomplete: true }]);
  });

  test("counts if it broke off, but not if it was turned away", async () => {
    const overloaded = new ProviderError("Overloaded", { kind: "unavailable" });
    const breaks = (_, { onEvent }) => onEvent(reported) ?? overloaded;
    const metered = [];
    const meter = plugin("meter", { "post-model-call": ({ usage }) => void metered.push(usage.costUsd) });
    const { ask, seen } = await priced([overloaded, breaks, costly(text("Hi"))], { plugins: [meter] });
    expect([(await ask()).usage.costUsd, metered, seen("model_call").length]).toEqual([3.1, [3.1], 2]);
  });
});

test("plugins see a window that was learned after they started", async () => {
  const windows = [];
  const look = ({ host }) => void windows.push(host.profiles[0].maxInputTokens);
  const refusal = new ProviderError("This model's maximum context length is 8192 tokens.", {
    kind: "context_overflow",
    maxInputTokens: 8_192,
  });
  await (await start(() => refusal, { plugins: [plugin("p", { init: look, stop: look })] })).ask();
  expect(windows).toEqual([200_000, 8_192]);
});

test("the catalogue lowers an assumed window, but raises none and overrules no profile", async () => {
  let windows = [];
  const profiles = {
    small: { provider: listed([], "openai", "gpt-4") },
    large: { provider: listed([], "openai", "gpt-5") },
    given: { provider: listed([], "openai", "gpt-4"), maxInputTokens: 30_000 },
  };
  const init = ({ host }) => {
    windows = host.profiles.map(({ maxInputTokens }) => maxInputTokens);
  };
  await start([], { profiles, plugins: [plugin("p", { init })] });
  expect(windows).toEqual([8_192, 200_000, 30_000]);
});
