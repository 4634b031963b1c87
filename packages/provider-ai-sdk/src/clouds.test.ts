// What the clouds' own packages put on the wire.
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAzure } from "@ai-sdk/azure";
import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { expect, test } from "vitest";
import { fromAiSdk } from "./index.js";
import { assistant, caller, user } from "./vendor.fixture.js";

async function sent(create, settings, history = [user("hi"), assistant("Hello."), user("And?")]) {
  let raw = "";
  const fetch = async (_, { body }) => {
    raw = body;
    return new Response("{}", { status: 400 });
  };
  const provider = fromAiSdk(create({ fetch, apiKey: "k" }));
  await expect(caller(provider).send(history, { systemPrompt: "Help.", settings })).rejects.toThrow("400");
  return { name: provider.name, raw, body: JSON.parse(raw) };
}

const bedrock = (id) => (options) => createAmazonBedrock({ ...options, region: "us-east-1" })(id);

test("Claude on Bedrock gets cache points and its thinking budget", async () => {
  const settings = { thinking: { budgetTokens: 2_000 }, maxOutputTokens: 500 };
  const { name, raw, body } = await sent(bedrock("us.anthropic.claude-sonnet-4-6"), settings);
  expect(name).toBe("amazon-bedrock");
  expect(raw.match(/"cachePoint":\{"type":"default"\}/g)).toHaveLength(3);
  expect(body).toMatchObject({
    additionalModelRequestFields: { thinking: { type: "enabled", budget_tokens: 2_000 } },
    inferenceConfig: { maxTokens: 2_500 },
  });
});

test("a newer Claude on Bedrock gets an effort, and another model gets no cache points", async () => {
  const { body } = await sent(bedrock("us.anthropic.claude-opus-4-8"), { thinking: true });
  expect(body.additionalModelRequestFields).toMatchObject({
    thinking: { type: "adaptive" },
    output_config: { effort: "medium" },
  });
  expect((await sent(bedrock("meta.llama3-70b-instruct-v1:0"), {})).raw).not.toContain("cachePoint");
});

test("Claude on Vertex gets cache marks and its thinking budget", async () => {
  const where = { project: "p", location: "global", generateAuthToken: async () => "token" };
  const create = ({ fetch }) => createVertexAnthropic({ fetch, ...where })("claude-sonnet-4-6");
  const { name, raw, body } = await sent(create, { thinking: true });
  expect([name, raw.match(/cache_control/g).length, body.thinking.budget_tokens]).toEqual([
    "google-vertex",
    3,
    8_192,
  ]);
});

test("Gemini on Vertex gets its thinking budget, beside options under Vertex's name", async () => {
  const settings = { thinking: true, providerOptions: { vertex: { labels: { team: "a" } } } };
  const { name, body } = await sent((options) => createVertex(options)("gemini-2.5-flash"), settings);
  expect(name).toBe("google-vertex");
  expect(body).toMatchObject({
    labels: { team: "a" },
    generationConfig: { thinkingConfig: { thinkingBudget: 8_192 } },
  });
});

test("Azure stores nothing and reasons as asked, beside options under its own name", async () => {
  const settings = { thinking: true, providerOptions: { azure: { user: "ann" } } };
  const { name, body } = await sent(
    (options) => createAzure({ ...options, resourceName: "r" })("gpt-5.4"),
    settings,
  );
  expect(name).toBe("azure");
  expect(body).toMatchObject({ user: "ann", store: false, reasoning: { effort: "medium", summary: "auto" } });
});
