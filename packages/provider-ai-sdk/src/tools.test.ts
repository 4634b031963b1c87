import { createHarness, runTurn, toolCall } from "@vellumai/testing";
import * as six from "ai";
import * as seven from "ai-7";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { fromAiSdkTools } from "./index.js";

describe.each([
  ["6", six],
  ["7", seven],
])("a tool of ai %s", (_, { tool, jsonSchema }) => {
  const inputSchema = z.object({ city: z.string() });
  async function call(definition, input = { city: "Oslo" }) {
    const tools = await fromAiSdkTools({ weather: tool({ inputSchema, ...definition }) });
    const script = [toolCall("weather", input, "id-1"), "Done."];
    const report = await runTurn({ tools, script, send: { context: { tenant: "a" } } });
    return { ...report, result: report.toolResults[0] };
  }

  test.each([
    ["zod 4", inputSchema],
    ["zod 3", z3.object({ city: z3.string() })],
    ["JSON Schema", jsonSchema(async () => ({ type: "object", properties: { city: { type: "string" } } }))],
  ])("is offered and checked by its %s", async (_, inputSchema) => {
    const definition = {
      inputSchema,
      description: "Forecasts.",
      execute: async ({ city }) => `Rain in ${city}`,
    };
    const { requests, result } = await call(definition);
    expect(requests[0].tools).toMatchObject([
      { description: "Forecasts.", input_schema: { properties: { city: {} } } },
    ]);
    expect(result.content).toBe("Rain in Oslo");
    expect((await call(definition, { city: 5 })).result.content).toMatch(/^Not run/);
  });

  test("gets the call's id, signal and context, and its output is only data", async () => {
    const execute = (_, { toolCallId, abortSignal, context, experimental_context }) => ({
      content: [toolCallId, abortSignal.aborted, context.tenant, experimental_context.tenant],
      yieldToUser: true,
    });
    const { result, text } = await call({ execute });
    expect([result.content, text]).toEqual([
      '{"content":["id-1",false,"a","a"],"yieldToUser":true}',
      "Done.",
    ]);
  });

  test("may be a generator, whose last yield is the output", async () => {
    async function* execute() {
      yield { state: "loading" };
      yield { state: "done" };
    }
    const { result, events } = await call({ execute });
    expect(result.content).toBe('{"state":"done"}');
    expect(events.find(({ type }) => type === "tool_output").text).toBe('{"state":"loading"}\n');
  });

  test("sends the model what toModelOutput makes of its output", async () => {
    const image =
      tool === six.tool
        ? { type: "image-data", data: "AQI=" }
        : { type: "file", data: { type: "data", data: Uint8Array.of(1, 2) } };
    const toModelOutput = ({ output }) => ({
      type: "content",
      value: [
        { type: "text", text: output.public },
        { ...image, mediaType: "image/png" },
      ],
    });
    const { result } = await call({ execute: () => ({ public: "Rain", secret: "key" }), toModelOutput });
    expect(result).toMatchObject({
      content: "Rain",
      contentBlocks: [{ type: "image", source: { data: "AQI=" } }],
    });
  });

  test("waits for approval when it says so", async () => {
    const weather = tool({
      inputSchema,
      needsApproval: async ({ city }) => city === "Oslo",
      execute: () => "Rain",
    });
    const script = [["Rome", "Oslo"].map((city) => toolCall("weather", { city })), "Done."];
    const harness = await createHarness({ tools: await fromAiSdkTools({ weather }), script });
    onTestFinished(harness.close);
    const { approvals } = await harness.send("Go");
    expect(approvals).toMatchObject([{ call: { input: { city: "Oslo" } } }]);
    expect((await harness.resolve(approvals[0].id, { approve: true })).toolResults[0].content).toBe("Rain");
  });

  test("is told what is not supported", async () => {
    await expect(call({})).rejects.toThrow('"weather" cannot be used: it has no execute function');
    expect((await call({ execute: (_, { messages }) => messages.length })).result.content).toContain(
      "`messages`",
    );
  });
});
