import { loadPlugin } from "@vellumai/loader";
import { checkPlugin, runHook, runTurn, toolCall } from "@vellumai/testing";
import { expect, it } from "vitest";

const load = async () => (await loadPlugin(import.meta.dirname)).plugin;

it("keeps secrets out of requests, events and history", async () => {
  const report = await runTurn({
    plugins: [await load()],
    prompt: "I am a.b@example.com.",
    tools: [{ name: "env", execute: () => "KEY=sk-0123456789abcdef0123" }],
    script: [toolCall("env"), "Write to help@example.org today."],
  });
  expect(report.text).toBe("Write to [redacted] today.");
  expect(report.toolResults[0].content).toBe("KEY=[redacted]");
  expect(JSON.stringify(report)).not.toMatch(/example\.(com|org)|sk-0123/);
});

it("streams the reply, holding back only its last word", async () => {
  const plugin = await load();
  const { context } = await runHook(plugin, "model-text", { text: "Ask a@b.org or c@d.o", isFinal: false });
  expect(context).toMatchObject({ text: "Ask [redacted] or c@d.o", hold: 5 });
});

it("covers a result's further blocks, a text file, thinking and a call's arguments", async () => {
  const key = "sk-0123456789abcdef0123";
  const source = { type: "base64", media_type: "text/plain", data: btoa(`KEY=${key}`) };
  const contentBlocks = [
    { type: "text", text: key },
    { type: "file", source, extracted_text: key },
  ];
  const report = await runTurn({
    plugins: [await load()],
    tools: [
      { name: "env", input_schema: { type: "object" }, execute: () => ({ content: "Here", contentBlocks }) },
    ],
    script: [[{ type: "thinking", thinking: key, signature: "" }, toolCall("env", { key })], "Done."],
  });
  expect(atob(report.toolResults[0].contentBlocks[1].source.data)).toBe("KEY=[redacted]");
  expect(JSON.stringify(report)).not.toContain("sk-0123");
});

it("leaves a megabyte with no secret as it is", async () => {
  const content = [{ type: "text", text: "a".repeat(1e6) }];
  const { context, failure } = await runHook(await load(), "user-input", { content });
  expect(failure).toBeNull();
  expect(context.content).toEqual(content);
});

it("conforms", async () => {
  expect((await checkPlugin(load)).checks.flatMap(({ problems }) => problems)).toEqual([]);
});
