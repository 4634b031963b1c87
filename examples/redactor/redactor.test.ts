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

it("leaves a megabyte with no secret as it is", async () => {
  const content = [{ type: "text", text: "a".repeat(1e6) }];
  const { context, failure } = await runHook(await load(), "user-input", { content });
  expect(failure).toBeNull();
  expect(context.content).toEqual(content);
});

it("conforms", async () => {
  expect((await checkPlugin(load)).checks.flatMap(({ problems }) => problems)).toEqual([]);
});
