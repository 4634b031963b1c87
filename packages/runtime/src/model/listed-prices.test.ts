import { calcPrice } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { createRuntime } from "../index.js";

async function costOf(fields, usage) {
  const sendMessage = async () => ({
    content: [{ type: "text", text: "ok" }],
    model: fields.model,
    stopReason: "stop",
    usage,
  });
  const runtime = await createRuntime({
    profiles: { main: { provider: { name: "p", sendMessage, ...fields } } },
  });
  const { costUsd } = (await runtime.send({ prompt: "Hi." }).result).usage;
  await runtime.close();
  return costUsd;
}

test.each([
  ["anthropic", "claude-sonnet-4-6"],
  ["openai", "gpt-5.6-sol"],
  ["google", "gemini-2.5-pro"],
  ["xai", "grok-4.3"],
])("%s/%s costs what the catalogue says, on both sides of a tier", async (vendor, model) => {
  for (const inputTokens of [5_000, 200_000, 200_001, 300_000]) {
    const counts = {
      input_tokens: inputTokens,
      output_tokens: 700,
      cache_read_tokens: 2_000,
      cache_write_tokens: 1_000,
    };
    const usage = { inputTokens, outputTokens: 700, cacheReadTokens: 2_000, cacheWriteTokens: 1_000 };
    expect(await costOf({ vendor, model }, usage)).toBeCloseTo(
      calcPrice(counts, model, { providerId: vendor }).total_price,
      10,
    );
  }
});

test("a cache that lasts an hour costs twice the input price to write", async () => {
  const provider = { vendor: "anthropic", model: "claude-sonnet-4-6", cachesForAnHour: true };
  const fresh = { inputTokens: 1_000, outputTokens: 0 };
  expect(await costOf(provider, { ...fresh, cacheWriteTokens: 1_000 })).toBeCloseTo(
    2 * (await costOf(provider, fresh)),
    10,
  );
});
