import { describe, expect, test } from "vitest";
import { httpProvider } from "./index.js";
import { chatEvents, EVENTS, startRuntime, viaAiSdk } from "./server.fixture.js";

const TOKENS = { input_tokens: 100_000, output_tokens: 1_000 };

const claude = (usage) =>
  EVENTS.messages({ text: "ok" }).map((event) => {
    if (event.type === "message_start")
      return { ...event, message: { ...event.message, usage: { ...TOKENS, ...usage } } };
    return event.usage ? { ...event, usage: { ...TOKENS, ...usage } } : event;
  });

function gpt(service_tier, searches = 0) {
  const events = EVENTS.responses({ text: "ok" });
  const calls = Array.from({ length: searches }, (_, at) => {
    const item = {
      type: "web_search_call",
      id: `ws_${at}`,
      status: "completed",
      action: { type: "search", query: "q" },
    };
    return ["added", "done"].map((stage) => ({
      type: `response.output_item.${stage}`,
      output_index: at + 1,
      item,
    }));
  });
  const { type, response } = events.pop();
  return [...events, ...calls.flat(), { type, response: { ...response, service_tier, usage: TOKENS } }];
}

describe.each([
  ["the HTTP provider", httpProvider],
  ["fromAiSdk", viaAiSdk],
])("with %s", (_, provider) => {
  const usageOf = async (model, step, more = {}) =>
    (await (await startRuntime(model, { provider, steps: [step], ...more })).ask()).usage;
  const GPT = "openai-responses/gpt-5.4";
  const CLAUDE = "anthropic/claude-sonnet-4-6";

  test("the tier that answered sets the price", async () => {
    const [plain, flex, priority] = await Promise.all(
      ["default", "flex", "priority"].map((tier) => usageOf(GPT, gpt(tier))),
    );
    expect(flex).toEqual({ ...plain, costUsd: expect.closeTo(plain.costUsd / 2) });
    expect(priority).toEqual({ ...plain, costUsd: expect.closeTo(plain.costUsd * 2) });
  });

  test.each([
    [GPT, gpt("default"), gpt("default", 3)],
    [CLAUDE, claude({}), claude({ server_tool_use: { web_search_requests: 3 } })],
  ])("each search by %s costs a cent", async (model, without, withThree) => {
    const extra = (await usageOf(model, withThree)).costUsd - (await usageOf(model, without)).costUsd;
    expect(extra).toBeCloseTo(0.03, 6);
  });

  test("a price that may be wrong is marked", async () => {
    expect(await usageOf(GPT, gpt("default"))).not.toHaveProperty("isEstimated");
    expect(await usageOf(GPT, gpt("scale"))).toHaveProperty("isEstimated");
    expect(await usageOf(GPT, gpt("flex"), { profile: { price: { input: 1, output: 1 } } })).toHaveProperty(
      "isEstimated",
    );
    for (const doubt of [{ inference_geo: "us" }, { speed: "fast" }, { service_tier: "priority" }]) {
      expect(await usageOf(CLAUDE, claude(doubt))).toHaveProperty("isEstimated");
    }
  });

  test("tokens that were billed for several rounds of search do not bring compaction on", async () => {
    const steps = [claude({ input_tokens: 180_000, server_tool_use: { web_search_requests: 2 } })];
    const { ask, events } = await startRuntime(CLAUDE, { provider, steps });
    await ask("word ".repeat(47_000));
    await ask();
    expect(events.map(({ type }) => type)).not.toContain("compacted");
  });
});

test("each cache write is priced by how long the vendor says that it lasts", async () => {
  const cache_creation = { ephemeral_1h_input_tokens: 1e6, ephemeral_5m_input_tokens: 1e6 };
  const steps = [
    claude({ input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 2e6, cache_creation }),
  ];
  const { ask } = await startRuntime("anthropic/claude-haiku-4-5", { steps });
  expect((await ask()).usage.costUsd).toBeCloseTo(2 + 1.25);
});

test.each([
  ["xai/grok-4.3", { cost_in_usd_ticks: 5e9 }],
  ["openrouter/x/y", { cost: 0.1, is_byok: true, cost_details: { upstream_inference_cost: 0.4 } }],
])("%s costs what it says that it billed", async (model, billed) => {
  const steps = [
    chatEvents([{ content: "ok" }], "stop", { prompt_tokens: 1, completion_tokens: 1, ...billed }),
  ];
  expect((await (await startRuntime(model, { steps })).ask()).usage.costUsd).toBe(0.5);
});

test.each([
  "anthropic/claude-opus-5-6",
  "anthropic/claude-fable-5-2",
  "anthropic/claude-sonnet-6",
  "openai/gpt-6.4-sol",
])("%s, which may be newer than the catalogue, runs under a cost limit", async (model) => {
  const { ask } = await startRuntime(model, { limits: { maxTurnCostUsd: 1 } });
  expect((await ask()).usage).toMatchObject({
    costUsd: expect.toSatisfy((cost) => cost > 0),
    isEstimated: true,
  });
});
