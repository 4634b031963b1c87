// The product on a real model. A small model says odd things, so these assert on structure alone.
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createAgent } from "@vellumai/agent";
import { loadPlugins } from "@vellumai/loader";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startLlama } from "./llama-server.mjs";

const WINDOW = 1_024;
const root = fileURLToPath(new URL("../..", import.meta.url));
const say = (role, text) => ({ role, content: [{ type: "text", text }] });

test("npm start answers, with all of its default tools on offer", async () => {
  const { baseUrl, stop } = await startLlama(4_096);
  const folder = await mkdtemp(join(tmpdir(), "model-"));
  onTestFinished(() => Promise.all([stop(), rm(folder, { recursive: true })]));
  const flags = [
    "--json",
    "-w",
    join(folder, "workspace"),
    "-m",
    "openai-compatible/local",
    "--base-url",
    baseUrl,
  ];
  const command = ["--prefix", root, "start", "-s", "--", "run", ...flags, "What is the capital of France?"];
  const { stdout } = await promisify(execFile)("npm", command, { cwd: folder });
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.at(-1)).toMatchObject({ exitReason: "no_tool_calls", text: expect.stringMatching(/\S/) });
});

describe("the library", () => {
  let server;
  beforeAll(async () => {
    server = await startLlama(WINDOW);
  });
  afterAll(() => server?.stop());

  describe.each([
    ["Chat Completions", "openai-compatible/local"],
    ["Messages", "anthropic/local"],
    ["Responses", "openai-responses/local"],
  ])("over %s", (_, model) => {
    async function start({ plugins = [], ...options } = {}) {
      const requests = [];
      const instrument = (operation, next) => {
        if (operation.type === "model") requests.push(operation.request);
        return next();
      };
      const agent = await createAgent({
        model,
        baseUrl: server.baseUrl,
        plugins: [...plugins, { name: "requests", instrument }],
        ...options,
      });
      onTestFinished(() => agent.close());
      const events = [];
      agent.subscribe((event) => events.push(event));
      const seen = (type) => events.filter((event) => event.type === type);
      const ask = (prompt, more) => agent.send({ conversationId: "c", prompt, ...more }).result;
      return { agent, ask, seen, requests };
    }

    test("a reply streams, and is counted", async () => {
      const { ask, seen } = await start();
      const { text, usage, exitReason, error } = await ask("What is the capital of France?");
      expect(exitReason, error?.message).toBe("no_tool_calls");
      expect(seen("text_delta").length).toBeGreaterThan(1);
      expect(
        seen("text_delta")
          .map((delta) => delta.text)
          .join(""),
      ).toBe(text);
      expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
      expect(usage.costUsd).toBeUndefined();
    });

    test("a reply that the output limit cuts is continued", async () => {
      const { ask, seen } = await start();
      await ask("Tell me a long story.", { settings: { maxOutputTokens: 16 } });
      expect(seen("model_call").length).toBeGreaterThan(1);
    });

    test("a tool call waits for approval, and its result goes back", async () => {
      const inputs = [];
      const weather = {
        name: "get_weather",
        description: "Gives the weather in a city.",
        input_schema: {
          type: "object",
          properties: { city: { enum: ["Paris", "Rome"] } },
          required: ["city"],
        },
        execute: (input) => inputs.push(input) && "Sunny",
      };
      // A small model needs to have seen a call to write one.
      const example = [
        say("user", "What is the weather in Rome?"),
        {
          role: "assistant",
          content: [{ type: "tool_use", id: "a", name: weather.name, input: { city: "Rome" } }],
        },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "Rainy" }] },
        say("assistant", "It is rainy in Rome."),
      ];
      const choose = ({ messages }) => ({
        settings: { toolChoice: messages.length === example.length + 1 ? { name: "get_weather" } : "none" },
      });
      const plugins = [{ name: "force", hooks: { "pre-model-call": choose } }];
      const { agent, ask, requests } = await start({ tools: [weather], plugins });

      await agent.conversations.create({ id: "c", messages: example });
      const waiting = await ask("What is the weather in Paris?");
      expect(waiting.exitReason, waiting.error?.message ?? waiting.text).toBe("awaiting_approval");
      expect(inputs).toEqual([]);
      const [{ id, call }] = waiting.approvals;
      const done = await agent.approvals.resolve(id, { approve: true }).result;
      expect(done.exitReason, done.error?.message).toBe("no_tool_calls");
      expect(inputs).toEqual([call.input]);
      expect(requests.at(-1).messages.at(-1).content[0]).toMatchObject({
        type: "tool_result",
        content: "Sunny",
      });
    });

    test("a plugin from files, in its own process, edits the prompt and the stream", async () => {
      const { plugins } = await loadPlugins(fileURLToPath(new URL("workspace", import.meta.url)));
      const { ask, seen, requests } = await start({ plugins });
      const { text } = await ask("What is the capital of Italy?");
      expect(requests[0].systemPrompt).toContain("Answer in one sentence.");
      expect(text).toMatch(/^[^a-z]*[A-Z][^a-z]*$/);
      expect(seen("hook_failed")).toEqual([]);
    });

    test("a typed answer fits its schema", async () => {
      const { ask } = await start();
      const output = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
      const result = await ask("What is the capital of France?", { output });
      expect(result.output, `${result.error?.message} ${result.text}`).toMatchObject({
        city: expect.any(String),
      });
    });

    test("what a user said is recalled in their next conversation", async () => {
      const { ask, requests } = await start({ defaults: { recovery: false } });
      const asAnn = { userId: "ann", settings: { maxOutputTokens: 16 } };
      await ask("My dog is called Biscuit.", asAnn);
      const { exitReason, error } = await ask("What is my dog called?", {
        ...asAnn,
        conversationId: "next",
      });
      expect(exitReason, error?.message).toMatch(/no_tool_calls|max_tokens_reached/);
      expect(JSON.stringify(requests.at(-1).messages)).toContain("Biscuit");
    });

    test("a history that overflows the server's window is compacted, and answered", async () => {
      const { agent, ask, seen } = await start();
      const messages = Array.from({ length: 26 }, (_, day) => [
        say("user", `On day ${day + 1} of my trip I walked along the coast and had soup for lunch.`),
        say("assistant", "That sounds like a pleasant day out."),
      ]).flat();
      await agent.conversations.create({ id: "c", messages });
      const { exitReason, error } = await ask("What did I have for lunch?");
      expect(seen("compaction_failed")).toEqual([]);
      expect(seen("compacted")[0]).toMatchObject({ trigger: "overflow", step: "summary" });
      expect(exitReason, error?.message).toBe("no_tool_calls");
      expect(seen("model_call").at(-1).usage.inputTokens).toBeLessThan(WINDOW);
    });
  });
});
