// How a turn ends when a vendor says no, on both providers.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { httpProvider } from "./index.js";
import { EVENTS, KEY, refuse, startProvider, startRuntime, startServer, viaAiSdk } from "./server.fixture.js";

const failed = (code) => [
  { type: "response.failed", sequence_number: 1, response: { error: { code, message: "It failed." } } },
];

describe.each([
  ["the HTTP provider", httpProvider],
  ["fromAiSdk", viaAiSdk],
])("with %s", (_, provider) => {
  /** A turn on a server that always answers with `step`, and how often it and its fallback were asked. */
  async function withFallback(model, step) {
    const [main, spare] = await Promise.all([startServer([], () => step), startServer()]);
    const profileAt = ({ baseUrl }) => ({ provider: provider(model, { baseUrl, apiKey: KEY }) });
    const profiles = { main: { ...profileAt(main), fallback: "spare" }, spare: profileAt(spare) };
    const result = await (await startRuntime(model, { profiles })).ask();
    return { ...result, asked: [main.requests.length, spare.requests.length] };
  }

  const code = "misalignment_policy_violation";
  test.each([
    ["as a 403", refuse("Stopped.", 403, { code })],
    ["with advice to retry", { ...refuse("Stopped.", 403, { code }), headers: { "x-should-retry": "true" } }],
    ["as a failed response", failed(code)],
    [
      "as an error event",
      [{ type: "error", sequence_number: 1, error: { type: "error", code, message: "Stopped." } }],
    ],
  ])("a policy stop %s is neither retried nor failed over", async (_, step) => {
    expect(await withFallback("openai-responses/gpt-5.4", step)).toMatchObject({
      exitReason: "error",
      error: { kind: "invalid_request", message: expect.stringContaining(code) },
      asked: [1, 0],
    });
  });

  test.each([429, 529])(
    "HTTP %i with x-should-retry: false goes straight to the fallback",
    async (status) => {
      const step = { ...refuse("Busy.", status), headers: { "x-should-retry": "false" } };
      expect(await withFallback("anthropic/claude-sonnet-4-6", step)).toMatchObject({
        text: "ok",
        asked: [1, 1],
      });
    },
  );

  test("Claude's refusal ends the turn as refused, with its explanation", async () => {
    const stop_details = { type: "refusal", category: "cyber", explanation: "This could enable harm." };
    const events = EVENTS.messages({}).map((event) =>
      event.type === "message_delta" ? { ...event, delta: { stop_reason: "refusal", stop_details } } : event,
    );
    expect(await withFallback("anthropic/claude-sonnet-4-6", events)).toMatchObject({
      exitReason: "refused",
      refusal: "This could enable harm.",
      asked: [1, 0],
    });
  });

  test("thinking on Responses asks for a summary, unless the account may have none", async () => {
    const { ask, requests } = await startRuntime("openai-responses/gpt-5.4", {
      provider,
      profile: { settings: { thinking: true } },
      steps: [refuse("Your organization must be verified to generate reasoning summaries.")],
    });
    await ask();
    expect(requests.map(({ body }) => body.reasoning)).toEqual([
      { effort: "medium", summary: "auto" },
      { effort: "medium" },
    ]);
  });

  test.each([
    ["claude-sonnet-4-5", { thinking: { budgetTokens: 64_000 } }, 64_000],
    ["claude-opus-4-1", { thinking: { budgetTokens: 90_000 }, maxOutputTokens: 500 }, 32_000],
    ["glm-5", { thinking: true }, 40_192],
  ])("%s with %j has room for a reply after its thinking", async (model, settings, limit) => {
    const { ask, requests } = await startRuntime(`anthropic/${model}`, { provider, profile: { settings } });
    await ask();
    const { max_tokens, thinking } = requests[0].body;
    expect(max_tokens).toBe(limit);
    expect(max_tokens - thinking.budget_tokens).toBeGreaterThanOrEqual(500);
  });
});

test("a Messages model of unknown name gets a useful limit, or the one that its server states", async () => {
  const steps = [refuse("max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens")];
  const { ask, requests } = await startRuntime("anthropic/glm-5", { steps });
  await ask();
  await ask("Go.", { settings: { thinking: true } });
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 8_192, 8_192]);
  expect(requests[2].body.thinking.budget_tokens).toBeLessThan(8_192);
});

test("of the codes that the SDK lists for a failed response, only an outage and throttling are retried", async () => {
  const path = createRequire(import.meta.url)
    .resolve("openai/resources/responses/responses")
    .replace(/js$/, "d.ts");
  const listed = /interface ResponseError \{.*?code: (.*?);/s
    .exec(await readFile(path, "utf8"))[1]
    .match(/\w+/g);
  const { send } = await startProvider("openai-responses/gpt-5.4", listed.map(failed));
  const retried = [];
  for (const code of listed)
    if ((await send().catch(({ kind }) => kind)) !== "invalid_request") retried.push(code);
  expect(retried).toEqual(["server_error", "rate_limit_exceeded", "vector_store_timeout"]);
});
