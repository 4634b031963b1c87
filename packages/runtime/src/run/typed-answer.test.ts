import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ProviderError } from "../index.js";
import { start } from "../runtime.fixture.js";

describe("a typed answer", () => {
  const output = z.object({ city: z.string().transform((city) => city.toUpperCase()) });

  test("is asked for again until it fits", async () => {
    const { ask, lastSent } = await start(["Paris", '{"city":5}', 'Here:\n```json\n{"city":"Paris"}\n```']);
    expect(await ask("Where?", { output })).toMatchObject({
      exitReason: "no_tool_calls",
      output: { city: "PARIS" },
    });
    expect(lastSent()[0].text).toMatch(/refused: city: .*JSON Schema/s);
  });

  test("keeps its zod schema when a failed turn is resumed", async () => {
    const failure = new ProviderError("No", { kind: "invalid_request" });
    const { ask, runtime } = await start([failure, '{"city":"Paris"}']);
    const { conversationId } = await ask("Where?", { output });
    expect((await runtime.resume(conversationId).result).output).toEqual({ city: "PARIS" });
  });

  test("fails after two retries", async () => {
    const { ask, provider } = await start(() => "No");
    const result = await ask("Where?", { output });
    expect([result.error.code, result.output, provider.requests.length]).toEqual([
      "output_invalid",
      undefined,
      3,
    ]);
  });
});
